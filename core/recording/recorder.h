#pragma once

#include "core/base/json_text.h"
#include "core/recording/journal_file.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace paceline {

/// A rank's journal. The training thread hands records over; a thread of its own encodes and writes them.
class Recorder {
public:
    /// `clockOrigin` is the Unix time, on this machine, at which the run's clock read zero.
    Recorder(const std::filesystem::path& path, double clockOrigin);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// Seconds on the run's clock; never goes back.
    [[nodiscard]] double now() const;
    void add(Records records);
    /// Adds `fields` as an event, with its type and the time.
    void event(std::string_view type, JsonText fields = {});
    /// Returns when other processes can read all that has been added so far, or when writing has failed.
    void awaitWritten();
    /// Returns when all that has been added is on the disk. Nothing is written after it.
    void flush();
    /// Throws what a write has failed with, if one has.
    void check();

private:
    void writeUntilClosed();

    JournalAppender file_;
    double zero_ = 0;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::condition_variable written_;
    std::vector<Records> pending_;
    size_t unwritten_ = 0; ///< Those that are pending, and those that the writer has taken.
    std::exception_ptr error_;
    bool closing_ = false;
    std::thread writer_;
};

} // namespace paceline
