#pragma once

#include "ui/start/project_form.h"
#include "ui/theme/theme.h"

namespace paceline {

class RecentFiles;
class RunCatalog;

/// Where a run file comes from: a template, or the recent ones. It also lists the active runs.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(const Theme& theme, const RunCatalog& catalog);

    void openDemo();
    /// Offers to make a run file for a workload or a script.
    void offerFor(const QString& pythonFile);
    void remember(const QString& runFile);

Q_SIGNALS:
    /// A run file, or a run's directory.
    void chosen(const QString& path);
    /// A run file that has yet to be given its hosts.
    void created(const QString& runFile);
    void failed(const QString& reason);
    void openRequested();
    void runsRequested();

private:
    QWidget* makeLists(const RunCatalog& catalog);
    void openExample(const QString& fileName);
    void showForm(std::optional<ProjectForm::Kind> kind, const QString& source = {});

    QPushButton* python_;
    QPushButton* script_;
    ProjectForm* form_;
    RecentFiles* recent_;
    QWidget* lists_;
};

} // namespace paceline
