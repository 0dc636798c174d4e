#pragma once

#include "core/base/file.h"
#include "core/recording/records.h"

namespace paceline {

/// Reads a journal as it grows. A missing file is an empty journal, and a torn last frame is left for later.
class JournalTail {
public:
    explicit JournalTail(std::filesystem::path path) : path_(std::move(path)) {}

    /// The next stretch, of bounded size; empty when there is nothing new.
    Records read();
    /// Where the intact frames end.
    [[nodiscard]] uint64_t offset() const { return offset_; }

private:
    std::filesystem::path path_;
    uint64_t offset_ = 0;
};

/// Appends to a journal. A torn frame that a killed writer left at the end is cut off first.
class JournalAppender {
public:
    explicit JournalAppender(std::filesystem::path path);

    void append(const Records& records) const { file_.write(encodeFrames(records), path_); }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void sync() const;
    /// Claims room on the disk beyond the end, so that a full disk can still be told of. False if there is none.
    bool keepRoom();

private:
    std::filesystem::path path_;
    Descriptor file_;
    int64_t claimed_ = 0;
};

} // namespace paceline
