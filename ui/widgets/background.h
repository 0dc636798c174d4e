#pragma once

#include "core/support/wording.h"

#include <QObject>
#include <QThreadPool>

namespace paceline {

/// Runs work off the window's thread, and hands the outcome back on it. Destroying it waits for the work, and drops
/// the outcomes.
class Background : public QObject {
public:
    /// The work mostly waits, and one piece may wait for another.
    Background() { pool_.setMaxThreadCount(16); }

    /// `work` returns a value for `done`, or throws what `failed` is told of.
    template <typename Work, typename Done>
    void run(const Work& work, const Done& done, const std::function<void(const Message&)>& failed) {
        pool_.start([this, work, done, failed] {
            try {
                QMetaObject::invokeMethod(this, [done, result = work()] { done(result); });
            } catch (const std::exception& error) {
                QMetaObject::invokeMethod(this, [failed, reason = reasonOf(error)] { failed(reason); });
            }
        });
    }

private:
    QThreadPool pool_;
};

} // namespace paceline
