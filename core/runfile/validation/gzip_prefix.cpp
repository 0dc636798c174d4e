#include "core/runfile/validation/gzip_prefix.h"

#include "core/data/formats/binary_formats.h"

#include <memory>
#include <zlib.h>

namespace paceline {

Bytes gunzipPrefix(const Bytes& gzipped, size_t size) {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzopen(gzipped.path.c_str(), "rbe"), gzclose);
    std::string prefix(size, '\0');
    const size_t bytesRead = stream ? gzfread(prefix.data(), 1, size, stream.get()) : 0;
    prefix.resize(bytesRead);
    Bytes bytes = Bytes::held(gzipped.path, std::move(prefix));
    bytes.whole = false;
    return bytes;
}

Bytes gunzipIdxHeader(const Bytes& gzipped) {
    return gunzipPrefix(gzipped, longestIdxHeader);
}

} // namespace paceline
