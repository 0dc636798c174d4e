#pragma once

// Files through POSIX calls, for code that must also build without Qt. An error throws a Failure that names the file.

#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

namespace paceline {

/// Owns a POSIX file descriptor, and closes it on destruction.
class FileDescriptor {
public:
    explicit FileDescriptor(int number = -1) : number_(number) {}
    FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~FileDescriptor();

    /// Opens the file with O_CLOEXEC added to `flags`.
    static FileDescriptor open(const std::filesystem::path& path, int flags);
    /// Returns a negative number if no file is open.
    [[nodiscard]] int number() const { return number_; }
    /// Writes all of `bytes`. `path` only serves to name the file in a Failure.
    void write(std::string_view bytes, const std::filesystem::path& path) const;

private:
    int number_;
};

/// Writes a file so that it appears whole or not at all. The bytes go to a temporary file in the same folder, which
/// commit() syncs and renames. Without a commit, the destructor removes the temporary file.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes) const { file_.write(bytes, path_); }
    /// Overwrites bytes that have already been written.
    void writeAt(int64_t offset, std::string_view bytes) const;
    /// Fills `buffer` with bytes that have already been written.
    void readAt(int64_t offset, std::span<char> buffer) const;
    /// Returns once all that has been written is on the disk.
    void sync() const;
    /// Gives the file its final name. If it replaces a file, it takes over that file's permissions.
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path temporary_; ///< Empty after the commit.
    FileDescriptor file_;
};

/// Creates or replaces a file through an AtomicFile.
void writeAtomically(const std::filesystem::path& path, std::string_view bytes);

/// A read-only mapping of a whole file. Processes that map the same file share its memory.
class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

private:
    void* address_ = nullptr;
    size_t size_ = 0;
};

} // namespace paceline
