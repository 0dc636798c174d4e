#pragma once

#include "core/journal/run_data.h"

#include <QObject>

#include <condition_variable>
#include <thread>

namespace paceline {

/// A run that the window shows. A thread reads and decodes its journals, and hands them over in batches.
class RunSession : public QObject {
    Q_OBJECT

public:
    explicit RunSession(const RunDirectory& run);

    [[nodiscard]] const RunData& data() const { return data_; }
    /// False until all that was there on opening has been read.
    [[nodiscard]] bool isLoaded() const { return loaded_; }
    /// Why reading ended, if it did.
    [[nodiscard]] const std::optional<Message>& error() const { return error_; }
    /// Looks at the run now, as after a command.
    void refresh();

Q_SIGNALS:
    void changed();

private:
    void read(const RunDirectory& run, const std::stop_token& closing);

    RunData data_;
    bool loaded_ = false;
    std::optional<Message> error_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    bool woken_ = false;
    std::jthread reader_;
};

} // namespace paceline
