#include "core/recording/journal_file.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace paceline {

Records JournalTail::read() {
    Records records;
    std::error_code missing;
    const uint64_t size = std::filesystem::file_size(path_, missing);
    if (missing || size <= offset_ || size < journalHeaderBytes) {
        return records;
    }
    const Descriptor file = Descriptor::open(path_, O_RDONLY);
    // A reader holds a stretch of every rank's journal at once, so it is short, unless its first frame is longer.
    constexpr size_t stretchBytes = 128 << 10;
    uint32_t frameBytes = 0;
    const auto frame = static_cast<off_t>(std::max<uint64_t>(offset_, journalHeaderBytes));
    const bool framed = ::pread(file.number(), &frameBytes, sizeof(frameBytes), frame) == sizeof(frameBytes);
    const size_t wanted = std::clamp<size_t>(framed ? frameBytes : 0, stretchBytes, largestFrameBytes);
    std::string bytes(std::min<uint64_t>(size - offset_, journalHeaderBytes + frameHeaderBytes + wanted), 0);
    const ssize_t got = ::pread(file.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset_));
    std::string_view rest(bytes.data(), static_cast<size_t>(std::max<ssize_t>(got, 0)));
    if (offset_ == 0) {
        // After a power cut a new file can have its length but only zeros in it.
        if (rest.substr(0, journalHeaderBytes).find_first_not_of('\0') == std::string_view::npos) {
            return records;
        }
        checkJournalHeader(rest, path_.string());
        rest.remove_prefix(journalHeaderBytes);
        offset_ = journalHeaderBytes;
    }
    const size_t used = decodeFrames(rest, records);
    offset_ += used;
    return records.empty() && used > 0 ? read() : records; // Frames of an unknown type are not the end.
}

JournalAppender::JournalAppender(std::filesystem::path path)
    : path_(std::move(path)), file_(Descriptor::open(path_, O_WRONLY | O_CREAT | O_APPEND)) {
    JournalTail existing(path_);
    while (!existing.read().empty()) {
    }
    std::filesystem::resize_file(path_, existing.offset());
    if (existing.offset() == 0) {
        file_.write(journalHeader(), path_);
    }
}

bool JournalAppender::keepRoom() {
    constexpr off_t room = 128 << 10;
    const off_t end = ::lseek(file_.number(), 0, SEEK_END);
    if (end + room / 2 > claimed_) {
        if (::fallocate(file_.number(), FALLOC_FL_KEEP_SIZE, end, room) != 0 && (errno == ENOSPC || errno == EDQUOT)) {
            return false;
        }
        claimed_ = end + room;
    }
    return true;
}

void JournalAppender::sync() const {
    ::fdatasync(file_.number());
}

} // namespace paceline
