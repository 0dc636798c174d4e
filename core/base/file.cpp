#include "core/base/file.h"

#include "core/base/message.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace paceline {
namespace {

/// Throws `reason`, filled in with the file's path and with the description of `errorNumber`.
[[noreturn]] void throwFileFailure(Message reason, const std::filesystem::path& path, int errorNumber) {
    throw Failure(std::move(reason).arg(path.string()).arg(std::generic_category().message(errorNumber)));
}

[[noreturn]] void throwCannotWrite(const std::filesystem::path& path) {
    const int errorNumber = errno;
    throwFileFailure(
        message("cannot_write", "Cannot write %1: %2. Check the folder, its permissions and the free space."), path,
        errorNumber);
}

[[noreturn]] void throwCannotRead(const std::filesystem::path& path) {
    const int errorNumber = errno;
    throwFileFailure(message("cannot_read", "Cannot read %1: %2. Check the path and its permissions."), path,
                     errorNumber);
}

/// Returns the path of a hidden file beside `path`. The thread's id in its name keeps concurrent writers apart.
std::filesystem::path temporaryPathBeside(const std::filesystem::path& path) {
    // A file name may have 255 bytes, and this leaves room for the rest of it.
    constexpr size_t maxStemBytes = 200;
    const std::string stem = path.filename().string().substr(0, maxStemBytes);
    return path.parent_path() / ("." + stem + "." + std::to_string(::gettid()) + ".part");
}

} // namespace

FileDescriptor::~FileDescriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

FileDescriptor FileDescriptor::open(const std::filesystem::path& path, int flags) {
    const int number = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
    if (number < 0) {
        if ((flags & O_ACCMODE) == O_RDONLY) {
            throwCannotRead(path);
        }
        throwCannotWrite(path);
    }
    return FileDescriptor(number);
}

void FileDescriptor::write(std::string_view bytes, const std::filesystem::path& path) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(number_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<size_t>(written));
        } else if (errno != EINTR) {
            throwCannotWrite(path);
        }
    }
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), temporary_(temporaryPathBeside(path_)),
      file_(::open(temporary_.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666)) {
    if (file_.number() < 0) {
        throwCannotWrite(path_);
    }
}

AtomicFile::~AtomicFile() {
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

void AtomicFile::writeAt(int64_t offset, std::string_view bytes) const {
    if (::pwrite(file_.number(), bytes.data(), bytes.size(), offset) != std::ssize(bytes)) {
        throwCannotWrite(path_);
    }
}

void AtomicFile::readAt(int64_t offset, std::span<char> buffer) const {
    if (::pread(file_.number(), buffer.data(), buffer.size(), offset) != std::ssize(buffer)) {
        throwCannotRead(path_);
    }
}

void AtomicFile::sync() const {
    if (::fsync(file_.number()) != 0) {
        throwCannotWrite(path_);
    }
}

void AtomicFile::commit() {
    struct stat replaced{};
    if (::stat(path_.c_str(), &replaced) == 0) {
        ::fchmod(file_.number(), replaced.st_mode);
    }
    sync();
    if (::rename(temporary_.c_str(), path_.c_str()) != 0) {
        throwCannotWrite(path_);
    }
    temporary_.clear();
    // The new name survives a power cut only once its folder has been synced too.
    const FileDescriptor folder(::open(std::filesystem::absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    if (folder.number() >= 0) {
        ::fsync(folder.number());
    }
}

void writeAtomically(const std::filesystem::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

MappedFile::MappedFile(const std::filesystem::path& path) {
    const FileDescriptor file = FileDescriptor::open(path, O_RDONLY);
    struct stat status{};
    if (::fstat(file.number(), &status) != 0) {
        throwCannotRead(path);
    }
    if (status.st_size == 0) {
        return; // mmap() refuses a length of zero.
    }
    void* address = ::mmap(nullptr, static_cast<size_t>(status.st_size), PROT_READ, MAP_SHARED, file.number(), 0);
    if (address == MAP_FAILED) {
        throwCannotRead(path);
    }
    address_ = address;
    size_ = static_cast<size_t>(status.st_size);
}

MappedFile::~MappedFile() {
    if (address_ != nullptr) {
        ::munmap(address_, size_);
    }
}

} // namespace paceline
