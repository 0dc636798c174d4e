#pragma once

// Reads and writes journal files. A journal only grows, and may be read while it is written. records.h has its format.

#include "core/base/file.h"
#include "core/recording/records.h"

namespace paceline {

/// Reads a journal as it grows, like `tail -f`. A missing file counts as an empty journal, and an incomplete last frame
/// is left for a later read.
class JournalTail {
public:
    explicit JournalTail(std::filesystem::path path) : path_(std::move(path)) {}

    /// Returns the next records, from a bounded number of bytes. The result is empty only if there is nothing new.
    /// Throws a Failure if the file is not a journal that this release can read.
    Records read();
    /// Returns the file offset at which the frames that have been read end.
    [[nodiscard]] uint64_t offset() const { return offset_; }

private:
    std::filesystem::path path_;
    uint64_t offset_ = 0;
};

/// Appends to a journal, which it creates if need be. It first cuts off any incomplete frame that a killed writer left.
class JournalAppender {
public:
    explicit JournalAppender(std::filesystem::path path);

    void append(const Records& records) const { file_.write(encodeFrames(records), path_); }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Returns once all that has been appended is on the disk.
    void sync() const;
    /// Reserves disk space past the end of the file, so that the error can still be journalled when the disk is full.
    /// Returns false if the disk is full.
    bool reserveSpace();

private:
    std::filesystem::path path_;
    FileDescriptor file_;
    int64_t reservedEnd_ = 0; ///< The file offset up to which space is reserved.
};

} // namespace paceline
