#include "ui/editor/configure_page.h"

#include "core/support/wording.h"
#include "ui/editor/form/inputs.h"
#include "ui/editor/prediction_card.h"
#include "ui/editor/problem_summary.h"
#include "ui/editor/settings_form.h"
#include "ui/editor/yaml_pane.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QJsonArray>
#include <QMenu>
#include <QMessageBox>
#include <QSplitter>
#include <QTabBar>

namespace paceline {

ConfigurePage::ConfigurePage(const Theme& theme)
    : title_(new ElidedLabel("title")), edited_(makeLabel(tr("edited"), "muted")),
      undo_(makeIconButton(theme.icon("undo"), tr("Undo"), "undo")),
      redo_(makeIconButton(theme.icon("redo"), tr("Redo"), "redo")),
      toggleYaml_(makeButton(tr("Hide YAML"), "toggleYaml")), check_(makeButton(tr("Check hosts"), "checkHosts")),
      launch_(makeButton(tr("Launch"), "launch", "accent")),
      launchMenu_(makeIconButton(theme.icon("chevron"), tr("Other ways to launch"), "launchMenu")),
      compare_(makeButton(tr("Compare all three"), "comparePolicies", "link")), tabs_(new QTabBar),
      form_(new SettingsForm(document_, theme, tabs_, compare_)), prediction_(new PredictionCard(document_, theme)),
      yaml_(new YamlPane(document_, theme)), side_(new QWidget), diskNotice_(new Banner("diskNotice")),
      problems_(new ProblemSummary(document_, [this](const Problem& problem) { goTo(problem.key, problem.line); })) {
    QPushButton* demo = makeButton(tr("Open the demo"), "openDemo", "accent");
    addWidget(makeEmptyState(tr("No run file is open. Start from the demo, or open your own with Ctrl+O."), demo));
    tabs_->setObjectName("formTabs");
    tabs_->setAccessibleName(tr("Groups of settings"));
    tabs_->setExpanding(false);
    auto* content = new QWidget;
    QVBoxLayout* layout = makePage(content);
    layout->addLayout(makeHeader(theme));
    layout->addWidget(diskNotice_);
    layout->addWidget(tabs_);
    layout->addWidget(makeHalves(), 1);
    addWidget(content);

    connect(demo, &QPushButton::clicked, this, &ConfigurePage::demoRequested);
    connect(compare_, &QPushButton::clicked, this, [this] { request(&ConfigurePage::comparePoliciesRequested); });
    connect(prediction_, &PredictionCard::checkRequested, this, &ConfigurePage::requestCheck);
    connect(&document_, &RunDocument::checked, this, &ConfigurePage::refresh);
    connect(&document_, &RunDocument::editFailed, this, &ConfigurePage::showError);
    connect(&document_, &RunDocument::settling, this, [this] {
        for (TypedInput* input : form_->findChildren<TypedInput*>()) {
            input->flush();
        }
    });
}

ConfigurePage::~ConfigurePage() {
    // The views go first: they refer to the document, which as a member would otherwise go before them.
    document_.disconnect();
    for (TypedInput* input : form_->findChildren<TypedInput*>()) {
        input->blockSignals(true);
    }
    delete widget(1);
}

QHBoxLayout* ConfigurePage::makeHeader(const Theme& theme) {
    QPushButton* more = makeIconButton(theme.icon("more"), tr("More actions"), "fileActions");
    QPushButton* store = makeButton(tr("Save"), "save");
    more->setMenu(new QMenu(more));
    more->menu()->addAction(tr("Open…"), this, &ConfigurePage::openRequested);
    more->menu()->addAction(tr("Open the demo"), this, &ConfigurePage::demoRequested);
    more->menu()->addAction(tr("Save as…"), QKeySequence::SaveAs, this, [this] { save(true); });
    more->menu()->addSeparator();
    more->menu()->addAction(tr("Undo"), &document_, &RunDocument::undo)->setShortcuts(QKeySequence::Undo);
    QList<QKeySequence> redoKeys = QKeySequence::keyBindings(QKeySequence::Redo);
    redoKeys +=
        redoKeys.contains(Qt::CTRL | Qt::Key_Y) ? QList<QKeySequence>() : QList<QKeySequence>{Qt::CTRL | Qt::Key_Y};
    more->menu()->addAction(tr("Redo"), &document_, &RunDocument::redo)->setShortcuts(redoKeys);
    more->addActions(more->menu()->actions());
    launchMenu_->setMenu(new QMenu(launchMenu_));
    launchMenu_->menu()
        ->addAction(tr("Add to the queue"), QKeySequence(tr("Ctrl+Shift+Return")), this,
                    [this] { request(&ConfigurePage::queueRequested); })
        ->setObjectName("queue");
    launchMenu_->addActions(launchMenu_->menu()->actions());
    store->setShortcut(QKeySequence::Save);
    launch_->setShortcut(tr("Ctrl+Return"));
    connect(undo_, &QPushButton::clicked, &document_, &RunDocument::undo);
    connect(redo_, &QPushButton::clicked, &document_, &RunDocument::redo);
    connect(store, &QPushButton::clicked, this, [this] { save(false); });
    connect(toggleYaml_, &QPushButton::clicked, this, [this] { showYaml(side_->isHidden()); });
    connect(check_, &QPushButton::clicked, this, &ConfigurePage::requestCheck);
    connect(launch_, &QPushButton::clicked, this, [this] { request(&ConfigurePage::launchRequested); });
    return makeRow({title_, edited_}, {undo_, redo_, more, store, toggleYaml_, check_, launch_, launchMenu_});
}

QWidget* ConfigurePage::makeHalves() {
    auto* formCard = new QWidget;
    QVBoxLayout* formLayout = makeCard(formCard);
    formLayout->setContentsMargins(12, 4, 12, 12);
    formLayout->addWidget(form_, 1);
    formLayout->addWidget(problems_);
    auto* yamlCard = new QWidget;
    QVBoxLayout* yamlLayout = makeCard(yamlCard);
    yamlLayout->setContentsMargins(4, 12, 8, 8);
    yamlLayout->addWidget(yaml_);
    auto* column = new QVBoxLayout(side_);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addWidget(prediction_);
    column->addWidget(yamlCard, 1);
    auto* halves = new QSplitter;
    halves->setHandleWidth(12);
    halves->setChildrenCollapsible(false);
    halves->addWidget(formCard);
    halves->addWidget(side_);
    halves->setSizes({6200, 3800});
    return halves;
}

void ConfigurePage::open(const QString& path) {
    Q_EMIT document_.settling(); // Or it would go into the next file.
    const bool another = path != document_.config().path;
    document_.open(path);
    if (another) {
        prediction_->clear();
        form_->setSpeeds({});
    }
    yaml_->goToLine(1);
    setCurrentIndex(1);
}

/// Takes in what was typed a moment ago.
void ConfigurePage::settle() {
    Q_EMIT document_.settling();
    document_.check();
}

const RunConfig& ConfigurePage::config() {
    settle();
    return document_.config();
}

void ConfigurePage::refresh() {
    const RunConfig& config = document_.config();
    title_->setText(QFileInfo(config.path).fileName());
    title_->setToolTip(plainTip(config.path));
    edited_->setVisible(hasUnsavedWork());
    undo_->setEnabled(document_.canUndo());
    redo_->setEnabled(document_.text().isRedoAvailable());
    problems_->refresh();
    refreshDiskNotice();
    const auto error = std::ranges::find(config.problems, false, &Problem::warning);
    const QString problem = error != config.problems.end() ? describe(*error, title_->text()) : QString();
    const QString obstacle = launching_  ? tr("The run is being launched.")
                             : checking_ ? tr("The check is using the devices.")
                                         : problem;
    for (QPushButton* button : {launch_, launchMenu_, compare_}) {
        setBlocked(button, obstacle);
    }
    if (obstacle.isEmpty()) {
        launchMenu_->setToolTip(launchMenu_->accessibleName());
        compare_->setToolTip(tr("Queue a run under each policy, and compare them"));
    }
    setBlocked(check_, checking_ ? tr("The hosts are being checked.") : obstacle);
}

void ConfigurePage::refreshDiskNotice() {
    if (document_.disk() == RunDocument::Disk::Changed) {
        diskNotice_->say(
            tr("%1 has changed on disk, and has unsaved changes here. If you load it, Undo brings yours back.")
                .arg(title_->text()),
            "warning", tr("Load it"), [this] { document_.reload(); });
    } else if (document_.disk() == RunDocument::Disk::Unreadable) {
        diskNotice_->say(tr("%1 is gone, or can no longer be read. Its text is still here.").arg(title_->text()),
                         "warning", tr("Save"), [this] { save(false); });
    } else {
        diskNotice_->say({}, {});
    }
}

void ConfigurePage::showYaml(bool shown) {
    side_->setVisible(shown);
    toggleYaml_->setText(shown ? tr("Hide YAML") : tr("Show YAML"));
}

void ConfigurePage::reveal(const QString& key) {
    if (document_.isOpen()) {
        Q_EMIT document_.settling();
        goTo(key, document_.config().root.lineOf(splitKey(key)));
    }
}

void ConfigurePage::goTo(const QString& key, int line) {
    yaml_->goToLine(line);
    if (!form_->reveal(key)) {
        showYaml(true);
        yaml_->setFocus();
    }
}

void ConfigurePage::requestCheck() {
    if (config().isValid() && !checking_ && !launching_) {
        Q_EMIT checkRequested();
    }
}

void ConfigurePage::setChecking(bool checking) {
    checking_ = checking;
    prediction_->setChecking(checking);
    refresh();
}

void ConfigurePage::setPreflight(const Preflight& result) {
    QMap<QString, double> speeds;
    for (const QJsonValue rank : result.figures["ranks"].toArray()) {
        speeds[QString("%1 %2/%3").arg(rank["rank"].toInt()).arg(rank["host"].toString(), rank["device"].toString())] =
            rank["samples_per_second"].toDouble();
    }
    checking_ = false;
    prediction_->setPreflight(result);
    form_->setSpeeds(speeds);
    refresh();
}

void ConfigurePage::request(void (ConfigurePage::*signal)(const RunConfig&)) {
    if (config().isValid() && !checking_ && !std::exchange(launching_, true)) {
        refresh();
        Q_EMIT(this->*signal)(document_.config());
    }
}

void ConfigurePage::launchEnded(const QString& reason) {
    launching_ = false;
    refresh();
    if (!reason.isEmpty()) {
        showError(reason);
    }
}

void ConfigurePage::showError(const QString& reason) {
    problems_->say(reason, "danger", tr("Dismiss"), [this] { refresh(); });
}

bool ConfigurePage::hasUnsavedWork() {
    return document_.text().isModified() || document_.disk() == RunDocument::Disk::Unreadable;
}

bool ConfigurePage::save(bool asNewFile) {
    settle();
    document_.lookAtDisk();
    QString path = document_.config().path;
    if (asNewFile) {
        path = QFileDialog::getSaveFileName(this, tr("Save the run file"), path, tr("Run files (*.yaml *.yml *.json)"));
    } else if (document_.disk() != RunDocument::Disk::Same && QFileInfo::exists(path)) {
        const QString text = document_.disk() == RunDocument::Disk::Changed
                                 ? tr("Another program has changed %1. Save your text over its changes?")
                                 : tr("%1 has changed on disk, and can no longer be read. Save your text over it?");
        QMessageBox question(QMessageBox::Warning, tr("Changed on disk"), text.arg(title_->text()),
                             QMessageBox::Save | QMessageBox::Cancel, this);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::Cancel);
        path = question.exec() == QMessageBox::Save ? path : QString();
    }
    try {
        if (!path.isEmpty()) {
            document_.saveAs(path);
        }
    } catch (const Failure& failure) {
        showError(wording(failure.reason()));
    }
    return !hasUnsavedWork();
}

bool ConfigurePage::mayClose() {
    settle();
    if (!hasUnsavedWork()) {
        return true;
    }
    QMessageBox question(QMessageBox::Warning, tr("Unsaved changes"), tr("Save the changes to %1?").arg(title_->text()),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

} // namespace paceline
