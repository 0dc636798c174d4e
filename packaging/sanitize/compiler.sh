#!/usr/bin/env bash
# The engine's compiler under `sanitize.sh engine`. It keeps the symbols.
unset LD_PRELOAD
words=()
for word; do
    [[ $word == -s ]] || words+=("$word")
done
exec g++ "${words[@]}" -O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS \
    -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
