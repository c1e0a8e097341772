/* Reads the images for which there is no reader here, by having another program make a PNG of them. */
#include "host/base/converter.h"
#include "host/image/decoders.h"

#include <stdio.h>

bool decode_converted(const input_file *file, const char *name, const char *extension, image *out,
                      rs_error *error) {
    char input[16];
    snprintf(input, sizeof input, "in.%s", extension);
    /* Without the two options, OpenImageIO multiplies colours by alpha and then divides them again. */
    const char *const oiiotool[] = {
        "oiiotool", "--no-autopremult", input, "--attrib", "oiio:UnassociatedAlpha", "1",
        "-o",       "out.png",          NULL};
    const char *const ktx[] = {"ktx", "extract", "--transcode", "rgba8", input, "out.png", NULL};
    const bool is_ktx = file_starts_with(file, "\xabKTX");
    const conversion job = {is_ktx ? ktx : oiiotool, input, file->data, file->size, "out.png"};
    if (!converter_is_installed(job.command[0]))
        return FAIL_INPUT(error, "%s images need a converter; install %s", name,
                          is_ktx ? "Khronos' KTX-Software, or run 'ktx extract --transcode rgba8 IN OUT.png'"
                                 : "openimageio-tools, or run 'oiiotool IN -o OUT.png'");
    input_file png = {.path = file->path};
    const bool ok = converter_run(&job, &png, error) && decode_png(&png, 1, out, error);
    file_close(&png);
    return ok;
}
