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

[[noreturn]] void failOnFile(const std::filesystem::path& path, bool writing) {
    const std::string cause = std::generic_category().message(errno);
    Message reason =
        writing ? message("cannot_write", "Cannot write %1: %2. Check the folder, its permissions and the free space.")
                : message("cannot_read", "Cannot read %1: %2. Check the path and its permissions.");
    throw Failure(std::move(reason).arg(path.string()).arg(cause));
}

} // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

Descriptor Descriptor::open(const std::filesystem::path& path, int flags) {
    const int number = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
    if (number < 0) {
        failOnFile(path, (flags & O_ACCMODE) != O_RDONLY);
    }
    return Descriptor(number);
}

void Descriptor::write(std::string_view bytes, const std::filesystem::path& path) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(number_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<size_t>(written));
        } else if (errno != EINTR) {
            failOnFile(path, true);
        }
    }
}

/// It leaves room for the rest of a temporary name within the 255 bytes that a name may have.
constexpr size_t longestStem = 200;

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), temporary_(path_.parent_path() / ("." + path_.filename().string().substr(0, longestStem) +
                                                                "." + std::to_string(::gettid()) + ".part")),
      file_(::open(temporary_.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666)) {
    if (file_.number() < 0) {
        failOnFile(path_, true);
    }
}

AtomicFile::~AtomicFile() {
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

void AtomicFile::writeAt(int64_t offset, std::string_view bytes) const {
    if (::pwrite(file_.number(), bytes.data(), bytes.size(), offset) != std::ssize(bytes)) {
        failOnFile(path_, true);
    }
}

void AtomicFile::readAt(int64_t offset, std::span<char> room) const {
    if (::pread(file_.number(), room.data(), room.size(), offset) != std::ssize(room)) {
        failOnFile(path_, false);
    }
}

void AtomicFile::sync() const {
    if (::fsync(file_.number()) != 0) {
        failOnFile(path_, true);
    }
}

void AtomicFile::commit() {
    struct stat replaced{};
    if (::stat(path_.c_str(), &replaced) == 0) {
        ::fchmod(file_.number(), replaced.st_mode);
    }
    sync();
    if (::rename(temporary_.c_str(), path_.c_str()) != 0) {
        failOnFile(path_, true);
    }
    temporary_.clear();
    const Descriptor folder(::open(std::filesystem::absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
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
    const Descriptor file = Descriptor::open(path, O_RDONLY);
    struct stat status{};
    if (::fstat(file.number(), &status) != 0) {
        failOnFile(path, false);
    }
    if (status.st_size == 0) {
        return;
    }
    void* address = ::mmap(nullptr, static_cast<size_t>(status.st_size), PROT_READ, MAP_SHARED, file.number(), 0);
    if (address == MAP_FAILED) {
        failOnFile(path, false);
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
