#pragma once

#include "core/export/exports.h"

#include <memory>

struct z_stream_s; // NOLINT(readability-identifier-naming): a type of zlib

namespace paceline {

/// A file of an export: buffered, perhaps compressed, and in its place only once it is whole.
class ExportFile {
public:
    enum class Packing : uint8_t { Plain, GzipByName };

    /// Refuses a run's own files. Writing throws once `request` has been cancelled.
    ExportFile(const ExportRequest& request, const QString& path, Packing packing = Packing::Plain);

    void write(std::string_view bytes);
    void commit();

private:
    struct EndStream {
        void operator()(z_stream_s* stream) const;
    };

    void flush(bool last);

    const ExportRequest& request_;
    AtomicFile file_;
    std::string waiting_;
    std::unique_ptr<z_stream_s, EndStream> gzip_;
};

} // namespace paceline
