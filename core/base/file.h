#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

namespace paceline {

/// Owns a POSIX file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// Opens with O_CLOEXEC added; throws a Failure that names the file.
    static Descriptor open(const std::filesystem::path& path, int flags);
    [[nodiscard]] int number() const { return number_; }
    /// Writes all of `bytes`; `path` names the file in a Failure.
    void write(std::string_view bytes, const std::filesystem::path& path) const;

private:
    int number_;
};

/// A file that appears whole or not at all: written beside its place, synced, then renamed.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes) const { file_.write(bytes, path_); }
    /// These two work on what has been written already.
    void writeAt(int64_t offset, std::string_view bytes) const;
    void readAt(int64_t offset, std::span<char> room) const;
    /// Returns once all that has been written is on the disk.
    void sync() const;
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path temporary_;
    Descriptor file_;
};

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
