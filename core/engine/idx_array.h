#pragma once

#include "core/base/file.h"
#include "core/plan/idx_layout.h"

#include <memory>

namespace paceline {

/// An IDX file, mapped. A gzipped one is unpacked into `cache` once, so that all ranks of a host share its memory.
class IdxArray {
public:
    IdxArray(std::filesystem::path path, const std::filesystem::path& cache);

    [[nodiscard]] const IdxHeader& header() const { return header_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Elements in a sample.
    [[nodiscard]] int64_t width() const { return width_; }

    void read(int64_t sample, float* out) const;
    void read(int64_t sample, int64_t* out) const;

private:
    template <typename Out>
    void decode(int64_t sample, Out* out) const;

    std::filesystem::path path_;
    std::unique_ptr<MappedFile> file_;
    IdxHeader header_;
    int64_t width_;
};

} // namespace paceline
