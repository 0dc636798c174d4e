#pragma once

#include "core/contract/settings.h"
#include "core/runs/directory/run_directory.h"
#include "ui/widgets/detached_task.h"

class QAction;
class QMenu;

namespace paceline {

class Banner;
struct ExportResult;

/// Exports a fine-tune's adapter or model for Hugging Face's libraries, or runs a Python workload's export(). It shows
/// the progress and the result in a banner.
///
/// Unlike the other exports it runs Python, and may have to install packages or log in to a host. So it is a
/// DetachedTask, which never keeps the window from closing.
class FolderExport : public QObject {
    Q_OBJECT

public:
    /// The run that a menu is about.
    struct Subject {
        RunDirectory run;
        Settings settings;
    };

    /// Adds entries to `menu`, which owns this object. Each time that the menu opens, it shows those that suit the run.
    /// `currentSubject` gives nothing while no run is selected.
    FolderExport(QMenu& menu, Banner& banner, std::function<std::optional<Subject>()> currentSubject);
    /// Does what the first entry does, unless an export is under way.
    void exportNewest();

private:
    /// One export, with what the user has agreed to so far.
    struct Order {
        RunDirectory run;
        QString path = {};
        bool isBest = false;
        bool merges = false;
        bool installsPackages = false;
        bool replacesOtherFiles = false;
    };
    /// A menu entry, and what it exports.
    struct Entry {
        QAction* action = nullptr;
        bool isBest = false;
        bool merges = false;
    };

    void refreshEntries();
    [[nodiscard]] static QString titleOf(const Entry& entry, const Settings& settings);
    void askAndStart(const Entry& entry);
    void start(const Order& order);
    void showProgress(const QString& text);
    void showResult(const Order& order, const ExportResult& result);
    void showFailure(const Order& order, const Message& reason);

    Banner& banner_;
    std::function<std::optional<Subject>()> currentSubject_;
    std::vector<Entry> entries_;
    DetachedTask task_;
};

} // namespace paceline
