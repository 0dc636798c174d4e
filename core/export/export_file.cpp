#include "core/export/export_file.h"

#include "core/support/files.h"

#include <array>
#include <zlib.h>

namespace paceline {
namespace {

constexpr size_t exportBufferBytes = 32 << 10;

std::filesystem::path checkedExportTarget(const RunDirectory& run, const QString& path) {
    requireApartFromRuns(run, path);
    return resolveWriteTarget(path);
}

} // namespace

void ExportFile::GzipStreamDeleter::operator()(z_stream_s* stream) const {
    deflateEnd(stream);
    delete stream;
}

ExportFile::ExportFile(const ExportRequest& request, const QString& path, Encoding encoding)
    : request_(request), file_(checkedExportTarget(request.run, path)) {
    if (encoding == Encoding::GzipIfNamedGz && path.endsWith(".gz", Qt::CaseInsensitive)) {
        constexpr int withGzipHeader = 16;
        constexpr int defaultMemoryLevel = 8;
        gzip_.reset(new z_stream{});
        if (deflateInit2(gzip_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + withGzipHeader, defaultMemoryLevel,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
    }
}

void ExportFile::write(std::string_view bytes) {
    buffer_ += bytes;
    if (buffer_.size() >= exportBufferBytes) {
        flush(/*isLast=*/false);
    }
}

void ExportFile::commit() {
    flush(/*isLast=*/true);
    file_.commit();
}

void ExportFile::flush(bool isLast) {
    request_.throwIfCancelled();
    if (gzip_) {
        gzip_->next_in = reinterpret_cast<Bytef*>(buffer_.data());
        gzip_->avail_in = static_cast<uInt>(buffer_.size());
        std::array<char, exportBufferBytes> compressed{};
        // deflate() has more to give for as long as it fills the whole output buffer.
        do {
            gzip_->next_out = reinterpret_cast<Bytef*>(compressed.data());
            gzip_->avail_out = static_cast<uInt>(compressed.size());
            deflate(gzip_.get(), isLast ? Z_FINISH : Z_NO_FLUSH);
            file_.write({compressed.data(), compressed.size() - gzip_->avail_out});
        } while (gzip_->avail_out == 0);
    } else {
        file_.write(buffer_);
    }
    buffer_.clear();
}

} // namespace paceline
