#pragma once

#include "core/runs/summary/run_list.h"
#include "ui/widgets/background.h"

#include <QTimer>

namespace paceline {

/// The list of the user's runs, including those that were launched from the command line. It is read again in the
/// background every two seconds.
class RunCatalog : public QObject {
    Q_OBJECT

public:
    RunCatalog();

    /// The runs are ordered newest first.
    [[nodiscard]] const std::vector<ListedRun>& runs() const { return runs_; }
    /// False until the first listing has arrived.
    [[nodiscard]] bool isLoaded() const { return revision_.has_value(); }
    /// Starts a listing now. Call it after changing a run.
    void refresh();

Q_SIGNALS:
    /// Is emitted after the first listing, after each that differs from the one before, and when a failure has passed.
    void changed();
    /// Is emitted once for a reason, however many listings in a row fail for it.
    void failed(const QString& reason);

private:
    void onListed(const std::vector<ListedRun>& runs);
    void onListingFailed(const Message& reason);

    std::vector<ListedRun> runs_;
    RunLister lister_;               ///< Only one background job uses it at a time.
    std::optional<qint64> revision_; ///< The lister's revision of `runs_`.
    QString failure_;                ///< Why the last listing failed. It is empty if that one succeeded.
    bool isListing_ = false;
    bool mustListAgain_ = false;
    QTimer nextListing_;
    BackgroundRunner background_;
};

} // namespace paceline
