#include "core/recording/recorder.h"

namespace paceline {

namespace {

/// Unlike the steady clock, this one goes on while the machine sleeps, as the other hosts' clocks do.
double secondsSinceBoot() {
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

} // namespace

Recorder::Recorder(const std::filesystem::path& path, double clockOrigin) : file_(path) {
    const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    zero_ = secondsSinceBoot() - (now - clockOrigin);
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
    return secondsSinceBoot() - zero_;
}

void Recorder::add(Records records) {
    {
        const std::lock_guard lock(mutex_);
        pending_.push_back(std::move(records));
        ++unwritten_;
    }
    wake_.notify_one();
}

void Recorder::event(std::string_view type, JsonText fields) {
    add({{fields.add("type", type).add("seconds", now()).str()}, {}, {}});
}

void Recorder::check() {
    const std::lock_guard lock(mutex_);
    if (error_) {
        std::rethrow_exception(error_);
    }
}

void Recorder::writeUntilClosed() {
    std::unique_lock lock(mutex_);
    for (bool writes = true; writes && !(closing_ && pending_.empty());) {
        wake_.wait(lock, [this] { return closing_ || !pending_.empty(); });
        const std::vector<Records> taken = std::exchange(pending_, {});
        lock.unlock();
        std::exception_ptr error;
        try {
            if (!file_.keepRoom()) {
                error = std::make_exception_ptr(Failure(
                    message("cannot_write", "The disk that holds %1 is full. Free some space, then resume the run.")
                        .arg(file_.path().parent_path().string())));
            }
            for (const Records& records : taken) {
                file_.append(error ? Records{records.events, {}, {}} : records);
            }
        } catch (const std::exception&) {
            error = std::current_exception();
            writes = false;
        }
        lock.lock();
        error_ = error_ ? error_ : error;
        unwritten_ -= taken.size();
        written_.notify_all();
    }
}

} // namespace paceline
