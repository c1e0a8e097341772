#!/usr/bin/env bash
# address_spaces.sh CLANG ROOT: fails if a pointer in the kernels does not name its address space, as Metal requires.
# OpenCL C 2.0 puts just those pointers in its generic space, which clang's syntax tree shows.
set -euo pipefail
"$1" -x cl -cl-std=CL2.0 --target=spir64 -Xclang -finclude-default-header -fsyntax-only -w -fno-color-diagnostics \
    -Xclang -ast-dump -I"$2" "$2/plugins/opencl/entry.cl" |
    awk -F "'" '
        function last_word(text, words) { return words[split(text, words, " ")] }
        /^.-/ { owner = $1 ~ /RecordDecl/ ? "a struct" : last_word($1); implicit = $1 ~ / implicit / }
        !implicit && $1 ~ /-(Function|ParmVar|Var|Field|Typedef)Decl |-CStyleCastExpr / {
            if ($1 ~ /FunctionDecl/) { functions++; sub(/\(.*/, "", $2) }
            if ($2 !~ /__generic/) next
            printf "In %s, %s needs RS_PRIVATE, RS_GLOBAL or RS_LOCAL: %s\n", owner,
                $1 ~ /Cast/ ? "a cast" : last_word($1), $2
            bare++
        }
        END { exit bare > 0 || functions == 0 }'
