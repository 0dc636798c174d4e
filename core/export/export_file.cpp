#include "core/export/export_file.h"

#include "core/support/files.h"

#include <array>
#include <zlib.h>

namespace paceline {
namespace {

constexpr size_t exportBufferBytes = 32 << 10;

std::filesystem::path allowedExportPlace(const RunDirectory& run, const QString& path) {
    requireApartFromRuns(run, path);
    return behindLinks(path);
}

} // namespace

void ExportFile::EndStream::operator()(z_stream_s* stream) const {
    deflateEnd(stream);
    delete stream;
}

ExportFile::ExportFile(const ExportRequest& request, const QString& path, Packing packing)
    : request_(request), file_(allowedExportPlace(request.run, path)) {
    if (packing == Packing::GzipByName && path.endsWith(".gz", Qt::CaseInsensitive)) {
        constexpr int withGzipHeader = 16;
        constexpr int usualMemoryLevel = 8;
        gzip_.reset(new z_stream{});
        if (deflateInit2(gzip_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + withGzipHeader, usualMemoryLevel,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
    }
}

void ExportFile::write(std::string_view bytes) {
    waiting_ += bytes;
    if (waiting_.size() >= exportBufferBytes) {
        flush(false);
    }
}

void ExportFile::commit() {
    flush(true);
    file_.commit();
}

void ExportFile::flush(bool last) {
    request_.checkCancelled();
    if (gzip_) {
        gzip_->next_in = reinterpret_cast<Bytef*>(waiting_.data());
        gzip_->avail_in = static_cast<uInt>(waiting_.size());
        std::array<char, exportBufferBytes> packed{};
        do {
            gzip_->next_out = reinterpret_cast<Bytef*>(packed.data());
            gzip_->avail_out = static_cast<uInt>(packed.size());
            deflate(gzip_.get(), last ? Z_FINISH : Z_NO_FLUSH);
            file_.write({packed.data(), packed.size() - gzip_->avail_out});
        } while (gzip_->avail_out == 0);
    } else {
        file_.write(waiting_);
    }
    waiting_.clear();
}

} // namespace paceline
