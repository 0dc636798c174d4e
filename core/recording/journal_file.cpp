#include "core/recording/journal_file.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace paceline {
namespace {

/// Reads the journal's next bytes from `offset` on. A viewer holds such a block of every rank's journal at once, so the
/// block is short, unless its first frame is longer.
std::string readJournalBlock(const std::filesystem::path& path, uint64_t offset, uint64_t fileBytes) {
    constexpr size_t usualBlockBytes = 128 << 10;
    const FileDescriptor file = FileDescriptor::open(path, O_RDONLY);
    const auto frameOffset = static_cast<off_t>(std::max<uint64_t>(offset, journalHeaderBytes));
    uint32_t frameBytes = 0;
    if (::pread(file.number(), &frameBytes, sizeof(frameBytes), frameOffset) != sizeof(frameBytes)) {
        frameBytes = 0;
    }
    const size_t blockBytes =
        journalHeaderBytes + frameHeaderBytes + std::clamp<size_t>(frameBytes, usualBlockBytes, largestFrameBytes);
    std::string block(std::min<uint64_t>(fileBytes - offset, blockBytes), 0);
    const ssize_t readBytes = ::pread(file.number(), block.data(), block.size(), static_cast<off_t>(offset));
    block.resize(static_cast<size_t>(std::max<ssize_t>(readBytes, 0)));
    return block;
}

} // namespace

Records JournalTail::read() {
    Records records;
    std::error_code missing;
    const uint64_t fileBytes = std::filesystem::file_size(path_, missing);
    if (missing || fileBytes <= offset_ || fileBytes < journalHeaderBytes) {
        return records;
    }
    const std::string block = readJournalBlock(path_, offset_, fileBytes);
    std::string_view frames = block;
    if (offset_ == 0) {
        // After a power cut, a new file can have its length but only zeros in it.
        const bool isBlank = frames.substr(0, journalHeaderBytes).find_first_not_of('\0') == std::string_view::npos;
        if (isBlank) {
            return records;
        }
        checkJournalHeader(frames, path_.string());
        frames.remove_prefix(journalHeaderBytes);
        offset_ = journalHeaderBytes;
    }
    const size_t usedBytes = decodeFrames(frames, records);
    offset_ += usedBytes;
    if (records.empty() && usedBytes > 0) {
        return read(); // All the frames were of unknown types, and an empty result would mean the end.
    }
    return records;
}

JournalAppender::JournalAppender(std::filesystem::path path)
    : path_(std::move(path)), file_(FileDescriptor::open(path_, O_WRONLY | O_CREAT | O_APPEND)) {
    // Reading the whole journal finds the end of its intact frames.
    JournalTail existing(path_);
    while (!existing.read().empty()) {
    }
    std::filesystem::resize_file(path_, existing.offset());
    if (existing.offset() == 0) {
        file_.write(journalHeader(), path_);
    }
}

bool JournalAppender::reserveSpace() {
    constexpr off_t reserveBytes = 128 << 10;
    const off_t end = ::lseek(file_.number(), 0, SEEK_END);
    const bool hasHalfLeft = end + reserveBytes / 2 <= reservedEnd_;
    if (hasHalfLeft) {
        return true;
    }
    // Other errors are ignored, since not every file system can reserve space.
    const bool failed = ::fallocate(file_.number(), FALLOC_FL_KEEP_SIZE, end, reserveBytes) != 0;
    if (failed && (errno == ENOSPC || errno == EDQUOT)) {
        return false;
    }
    reservedEnd_ = end + reserveBytes;
    return true;
}

void JournalAppender::sync() const {
    ::fdatasync(file_.number());
}

} // namespace paceline
