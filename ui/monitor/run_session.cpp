#include "ui/monitor/run_session.h"

#include "core/support/wording.h"

namespace paceline {

using namespace std::chrono_literals;

RunSession::RunSession(const RunDirectory& run)
    : data_(run), reader_([this, run](const std::stop_token& closing) {
          try {
              read(run, closing);
          } catch (const std::exception& error) {
              QMetaObject::invokeMethod(this, [this, reason = reasonOf(error)] {
                  error_ = reason;
                  Q_EMIT changed();
              });
          }
      }) {}

void RunSession::refresh() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    wake_.notify_one();
}

void RunSession::read(const RunDirectory& run, const std::stop_token& closing) {
    RunReader reader(run);
    std::optional<std::pair<bool, bool>> life;
    while (!closing.stop_requested()) {
        bool news = false;
        for (bool more = true; more && !closing.stop_requested();) {
            const auto update = std::make_shared<const RunUpdate>(reader.read());
            more = !update->parts.empty();
            news = news || more || life != std::pair(update->supervised, update->ranksRemain);
            life = {update->supervised, update->ranksRemain};
            if (news) {
                QMetaObject::invokeMethod(this, [this, update] { data_.apply(*update); });
            }
        }
        if (news) {
            QMetaObject::invokeMethod(this, [this] {
                loaded_ = true;
                Q_EMIT changed();
            });
        }
        // A run without a supervisor is still looked at now and then: it may be resumed from elsewhere.
        std::unique_lock lock(mutex_);
        wake_.wait_for(lock, closing, life && life->first ? 250ms : 2s,
                       [this] { return std::exchange(woken_, false); });
    }
}

} // namespace paceline
