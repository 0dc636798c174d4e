#include "core/journal/recorder.h"

namespace paceline {

Recorder::Recorder(const std::filesystem::path& path, double clockOrigin) : file_(path) {
    using namespace std::chrono;
    const auto sinceOrigin = duration<double>(system_clock::now().time_since_epoch()) - duration<double>(clockOrigin);
    zero_ = steady_clock::now() - duration_cast<steady_clock::duration>(sinceOrigin);
    writer_ = std::thread([this] { writeUntilClosed(); });
}

Recorder::~Recorder() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    wake_.notify_one();
    writer_.join();
    file_.sync();
}

double Recorder::now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - zero_).count();
}

void Recorder::add(Records records) {
    {
        const std::lock_guard lock(mutex_);
        pending_.push_back(std::move(records));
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
    while (!error_ && !(closing_ && pending_.empty())) {
        wake_.wait(lock, [this] { return closing_ || !pending_.empty(); });
        const std::vector<Records> taken = std::exchange(pending_, {});
        lock.unlock();
        std::exception_ptr error;
        try {
            for (const Records& records : taken) {
                file_.append(records);
            }
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        lock.lock();
        error_ = error;
    }
}

} // namespace paceline
