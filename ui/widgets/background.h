#pragma once

#include "core/support/wording.h"

#include <QObject>
#include <QThreadPool>

#include <functional>

namespace paceline {

/// Runs work on a worker thread, and delivers its result on the GUI thread.
///
/// The destructor waits for the work and drops its results. So declare a runner after the members that its work uses,
/// and use a DetachedTask for work that may hang.
class BackgroundRunner : public QObject {
public:
    BackgroundRunner() { pool_.setMaxThreadCount(maxThreads); }

    /// Passes the value that `work` returns to `onDone`. If `work` throws, `onFailed` gets the reason.
    template <typename Work, typename OnDone>
    void run(const Work& work, const OnDone& onDone, const std::function<void(const Message&)>& onFailed) {
        pool_.start([this, work, onDone, onFailed] {
            try {
                QMetaObject::invokeMethod(this, [onDone, result = work()] { onDone(result); });
            } catch (const std::exception& error) {
                QMetaObject::invokeMethod(this, [onFailed, reason = reasonOf(error)] { onFailed(reason); });
            }
        });
    }

private:
    /// The limit doesn't follow the number of cores, because jobs mostly wait, and one job may wait for another.
    static constexpr int maxThreads = 16;

    QThreadPool pool_;
};

} // namespace paceline
