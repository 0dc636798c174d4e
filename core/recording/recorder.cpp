#include "core/recording/recorder.h"

namespace paceline {
namespace {

/// Unlike the steady clock, CLOCK_BOOTTIME goes on while the machine is suspended, as the other hosts' clocks do.
double secondsSinceBoot() {
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

} // namespace

Recorder::Recorder(const std::filesystem::path& path, double clockOrigin) : file_(path) {
    const double unixTime = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    originSinceBoot_ = secondsSinceBoot() - (unixTime - clockOrigin);
    writer_ = std::thread([this] { writeUntilClosed(); });
}

Recorder::~Recorder() {
    flush();
}

void Recorder::awaitWritten() {
    std::unique_lock lock(mutex_);
    written_.wait(lock, [this] { return unwritten_ == 0 || error_ || closing_; });
}

void Recorder::flush() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    wake_.notify_one();
    if (writer_.joinable()) {
        writer_.join();
        file_.sync();
    }
}

double Recorder::now() const {
    return secondsSinceBoot() - originSinceBoot_;
}

void Recorder::add(Records records) {
    {
        const std::lock_guard lock(mutex_);
        pending_.push_back(std::move(records));
        ++unwritten_;
    }
    wake_.notify_one();
}

void Recorder::throwIfWriteFailed() {
    const std::lock_guard lock(mutex_);
    if (error_) {
        std::rethrow_exception(error_);
    }
}

std::exception_ptr Recorder::writeRecords(const std::vector<Records>& queued) {
    if (file_.reserveSpace()) {
        for (const Records& records : queued) {
            file_.append(records);
        }
        return nullptr;
    }
    // The space that was reserved earlier is kept for events.
    for (const Records& records : queued) {
        file_.append({.events = records.events});
    }
    return std::make_exception_ptr(
        Failure(message("cannot_write", "The disk that holds %1 is full. Free some space, then resume the run.")
                    .arg(file_.path().parent_path().string())));
}

void Recorder::writeUntilClosed() {
    std::unique_lock lock(mutex_);
    bool canWrite = true;
    while (canWrite && !(closing_ && pending_.empty())) {
        wake_.wait(lock, [this] { return closing_ || !pending_.empty(); });
        const std::vector<Records> queued = std::exchange(pending_, {});
        lock.unlock();
        std::exception_ptr error;
        try {
            error = writeRecords(queued);
        } catch (const std::exception&) {
            error = std::current_exception();
            canWrite = false;
        }
        lock.lock();
        if (!error_) {
            error_ = error;
        }
        unwritten_ -= queued.size();
        written_.notify_all();
    }
}

} // namespace paceline
