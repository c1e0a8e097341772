# nvcc marks PTX with its own version, which older drivers refuse whatever the code holds. This script marks it with an
# older one, drops a hint that those drivers do not know, and has ptxas confirm that nothing else in it is newer.
#   cmake -DPTXAS=program -DARCHITECTURE=compute_75 -DVERSION=7.8 -DINPUT=file -DOUTPUT=file -P LowerPtx.cmake
file(READ "${INPUT}" ptx)
string(REGEX REPLACE "\n\\.version [0-9.]+" "\n.version ${VERSION}" lowered "${ptx}")
string(REGEX REPLACE "\\.pragma \"used_bytes_mask [^\n]*" "" lowered "${lowered}")
file(WRITE "${OUTPUT}" "${lowered}")
execute_process(COMMAND "${PTXAS}" -arch=${ARCHITECTURE} "${OUTPUT}" RESULT_VARIABLE status ERROR_VARIABLE said)
if(NOT status EQUAL 0)
  string(REGEX MATCH "[^\n]*" said "${said}")
  message(WARNING "The CUDA plugin's PTX will need a driver as new as this toolkit: ${said}")
  file(WRITE "${OUTPUT}" "${ptx}")
endif()
