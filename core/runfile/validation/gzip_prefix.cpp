#include "core/runfile/validation/gzip_prefix.h"

#include "core/data/formats/binary_formats.h"

#include <zlib.h>

namespace paceline {

Bytes unpackedStart(const Bytes& packed, size_t size) {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzopen(packed.path.c_str(), "rbe"), gzclose);
    std::string start(size, '\0');
    start.resize(stream ? gzfread(start.data(), 1, size, stream.get()) : 0);
    Bytes bytes = Bytes::held(packed.path, std::move(start));
    bytes.whole = false;
    return bytes;
}

Bytes unpackedIdxHeader(const Bytes& packed) {
    return unpackedStart(packed, longestIdxHeader);
}

} // namespace paceline
