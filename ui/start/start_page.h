#pragma once

#include "ui/start/project_form.h"
#include "ui/theme/theme.h"

class QPushButton;

namespace paceline {

class RecentFiles;
class RunCatalog;

/// The first page. It creates a run file from an example, for a fine-tune or for the user's own code, and lists the
/// recent run files and the active runs.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(const Theme& theme, const RunCatalog& catalog);

    void openDemo();
    /// Opens the form for a new run file. It takes the Python file for a workload if it looks like one, or else for a
    /// torchrun script.
    void proposeRunFileFor(const QString& pythonFile);
    /// Opens the form for a fine-tune on these records.
    void proposeFineTuneOn(const QString& dataFile);
    void addRecentFile(const QString& runFile);

Q_SIGNALS:
    /// `path` is a run file, or a run's directory.
    void chosen(const QString& path);
    /// A new run file has been written. The user still has to choose its hosts.
    void created(const QString& runFile);
    /// A new run file has been written, and the user wants to see its records.
    void createdForPreview(const QString& runFile);
    void failed(const QString& reason);
    void openRequested();
    void runsRequested();

private:
    QLayout* makeTemplateRow(const Theme& theme);
    QWidget* makeLists(const RunCatalog& catalog);
    void openExample(const QString& fileName);
    /// The form takes the place of the lists.
    void showForm(ProjectForm::Kind kind, const QString& file = {});
    void hideForm();

    QPushButton* fineTuneButton_;
    QPushButton* pythonButton_;
    QPushButton* scriptButton_;
    ProjectForm* form_;
    RecentFiles* recentFiles_;
    QWidget* lists_;
};

} // namespace paceline
