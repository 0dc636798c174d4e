#pragma once

#include "core/export/exports.h"

#include <memory>

struct z_stream_s; // NOLINT(readability-identifier-naming): a type of zlib

namespace paceline {

/// A file that an export writes. It buffers the bytes, can compress them, and appears under its name only on commit().
/// If it is destroyed before that, an earlier file of that name stays as it was.
class ExportFile {
public:
    enum class Encoding : uint8_t { Plain, GzipIfNamedGz };

    /// Throws a Failure if `path` is among a run's own files. `request` must outlive this object.
    ExportFile(const ExportRequest& request, const QString& path, Encoding encoding = Encoding::Plain);

    /// Throws a Failure if the disk is full, or soon after the request has been cancelled.
    void write(std::string_view bytes);
    void commit();

private:
    struct GzipStreamDeleter {
        void operator()(z_stream_s* stream) const;
    };

    void flush(bool isLast);

    const ExportRequest& request_;
    AtomicFile file_;
    std::string buffer_;
    std::unique_ptr<z_stream_s, GzipStreamDeleter> gzip_; ///< It is null for a plain file.
};

} // namespace paceline
