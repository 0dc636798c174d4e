#pragma once

// Writes a rank's events, metrics and timeline spans into its journal.

#include "core/base/json_text.h"
#include "core/contract/rank_events.h"
#include "core/recording/journal_file.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace paceline {

/// Returns the JSON text of an event that happened at `seconds` on the run's clock.
template <Tagged Body>
std::string eventJson(const Body& body, double seconds) {
    return JsonText::of(body).add("seconds", seconds).str();
}

/// Writes a rank's journal. Any thread may add records without waiting for the disk: a background thread encodes and
/// writes them. If the disk is full, only events are still written, so that the error itself reaches the journal.
class Recorder {
public:
    /// `clockOrigin` is the Unix time, on this machine, at which the run's clock read zero.
    Recorder(const std::filesystem::path& path, double clockOrigin);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// Returns the seconds on the run's clock, which never goes back.
    [[nodiscard]] double now() const;
    void add(Records records);
    /// Adds one of the events of core/contract/rank_events.h, stamped with the current time.
    template <Tagged Body>
    void event(const Body& body) {
        Records records;
        records.events.push_back(eventJson(body, now()));
        add(std::move(records));
    }
    /// Returns when other processes can read all that has been added so far, or when writing has failed.
    void awaitWritten();
    /// Returns when all that has been added is on the disk. It ends the background thread, so later records are lost.
    void flush();
    /// Throws the first error of the background thread, if there has been one.
    void throwIfWriteFailed();

private:
    void writeUntilClosed();
    /// Appends to the file, and throws if that fails. Returns an error if the disk is full, and null otherwise.
    std::exception_ptr writeRecords(const std::vector<Records>& queued);

    JournalAppender file_;
    double originSinceBoot_ = 0; ///< The seconds from this machine's boot to the zero of the run's clock.
    std::mutex mutex_;           ///< Guards the members below.
    std::condition_variable wake_;
    std::condition_variable written_;
    std::vector<Records> pending_;
    size_t unwritten_ = 0; ///< Counts the pending records, and those that the background thread is writing.
    std::exception_ptr error_;
    bool closing_ = false;
    std::thread writer_;
};

} // namespace paceline
