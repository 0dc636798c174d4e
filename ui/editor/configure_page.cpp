#include "ui/editor/configure_page.h"

#include "core/support/wording.h"
#include "ui/editor/form/inputs.h"
#include "ui/editor/prediction_card.h"
#include "ui/editor/problem_summary.h"
#include "ui/editor/settings_form.h"
#include "ui/editor/yaml_pane.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSplitter>
#include <QTabBar>

namespace paceline {
namespace {

/// The page's stack has the empty state at index 0, and the editor at this index.
constexpr int editorStackIndex = 1;

} // namespace

ConfigurePage::ConfigurePage(const Theme& theme)
    : title_(new ElidedLabel("title")), editedMark_(makeLabel(tr("edited"), "muted")),
      undoButton_(makeIconButton(theme.icon("undo"), tr("Undo"), "undo")),
      redoButton_(makeIconButton(theme.icon("redo"), tr("Redo"), "redo")),
      toggleYamlButton_(makeButton(tr("Hide YAML"), "toggleYaml")),
      checkButton_(makeButton(tr("Check hosts"), "checkHosts")),
      launchButton_(makeButton(tr("Launch"), "launch", "accent")),
      launchMenuButton_(makeIconButton(theme.icon("chevron"), tr("Other ways to launch"), "launchMenu")),
      compareButton_(makeButton(tr("Compare all three"), "comparePolicies", "link")), tabs_(new QTabBar),
      form_(new SettingsForm(document_, theme, tabs_, compareButton_)),
      predictionCard_(new PredictionCard(document_, theme)), yamlPane_(new YamlPane(document_, theme)),
      rightColumn_(new QWidget), diskNotice_(new Banner("diskNotice")),
      problemSummary_(
          new ProblemSummary(document_, [this](const Problem& problem) { goTo(problem.key, problem.line); })) {
    QPushButton* demoButton = makeButton(tr("Open the demo"), "openDemo", "accent");
    addWidget(
        makeEmptyState(tr("No run file is open. Start from the demo, or open your own with Ctrl+O."), demoButton));

    tabs_->setObjectName("formTabs");
    tabs_->setAccessibleName(tr("Groups of settings"));
    tabs_->setExpanding(false);
    auto* editor = new QWidget;
    QVBoxLayout* layout = makePage(editor);
    layout->addLayout(makeHeader(theme));
    layout->addWidget(diskNotice_);
    layout->addWidget(tabs_);
    layout->addWidget(makeSplitter(), 1);
    addWidget(editor);

    connect(demoButton, &QPushButton::clicked, this, &ConfigurePage::demoRequested);
    connect(compareButton_, &QPushButton::clicked, this,
            [this] { requestLaunch(&ConfigurePage::comparePoliciesRequested); });
    connect(predictionCard_, &PredictionCard::checkRequested, this, &ConfigurePage::requestCheck);
    connect(&document_, &RunDocument::checked, this, &ConfigurePage::refresh);
    connect(&document_, &RunDocument::editFailed, this, &ConfigurePage::showError);
    connect(&document_, &RunDocument::commitRequested, this, [this] {
        for (TypedInput* input : form_->findChildren<TypedInput*>()) {
            input->commitPendingText();
        }
    });
}

ConfigurePage::~ConfigurePage() {
    // The editor's widgets refer to the document, and Qt would delete them only after that member has gone. So they are
    // deleted here. An input that loses the focus on the way must not commit its text.
    document_.disconnect();
    for (TypedInput* input : form_->findChildren<TypedInput*>()) {
        input->blockSignals(true);
    }
    delete widget(editorStackIndex);
}

QHBoxLayout* ConfigurePage::makeHeader(const Theme& theme) {
    QPushButton* fileMenuButton = makeFileMenuButton(theme);
    QPushButton* saveButton = makeButton(tr("Save"), "save");
    fillLaunchMenu();
    saveButton->setShortcut(QKeySequence::Save);
    launchButton_->setShortcut(tr("Ctrl+Return"));
    connect(undoButton_, &QPushButton::clicked, &document_, &RunDocument::undo);
    connect(redoButton_, &QPushButton::clicked, &document_, &RunDocument::redo);
    connect(saveButton, &QPushButton::clicked, this, [this] { save(/*asNewFile=*/false); });
    connect(toggleYamlButton_, &QPushButton::clicked, this, [this] { setYamlVisible(rightColumn_->isHidden()); });
    connect(checkButton_, &QPushButton::clicked, this, &ConfigurePage::requestCheck);
    connect(launchButton_, &QPushButton::clicked, this, [this] { requestLaunch(&ConfigurePage::launchRequested); });
    return makeRow({title_, editedMark_}, {undoButton_, redoButton_, fileMenuButton, saveButton, toggleYamlButton_,
                                           checkButton_, launchButton_, launchMenuButton_});
}

QPushButton* ConfigurePage::makeFileMenuButton(const Theme& theme) {
    QList<QKeySequence> redoKeys = QKeySequence::keyBindings(QKeySequence::Redo);
    const QKeySequence controlY(Qt::CTRL | Qt::Key_Y); // Not every desktop binds it to redo.
    if (!redoKeys.contains(controlY)) {
        redoKeys << controlY;
    }
    QPushButton* button = makeIconButton(theme.icon("more"), tr("More actions"), "fileActions");
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    menu->addAction(tr("Open…"), this, &ConfigurePage::openRequested);
    menu->addAction(tr("Open the demo"), this, &ConfigurePage::demoRequested);
    menu->addAction(tr("Save as…"), QKeySequence::SaveAs, this, [this] { save(/*asNewFile=*/true); });
    menu->addSeparator();
    menu->addAction(tr("Undo"), &document_, &RunDocument::undo)->setShortcuts(QKeySequence::Undo);
    menu->addAction(tr("Redo"), &document_, &RunDocument::redo)->setShortcuts(redoKeys);
    button->addActions(menu->actions()); // This makes the shortcuts work while the menu is closed.
    return button;
}

void ConfigurePage::fillLaunchMenu() {
    auto* menu = new QMenu(launchMenuButton_);
    launchMenuButton_->setMenu(menu);
    QAction* queueAction = menu->addAction(tr("Add to the queue"), QKeySequence(tr("Ctrl+Shift+Return")), this,
                                           [this] { requestLaunch(&ConfigurePage::queueRequested); });
    queueAction->setObjectName("queue");
    launchMenuButton_->addAction(queueAction); // This makes the shortcut work while the menu is closed.
}

QWidget* ConfigurePage::makeSplitter() {
    auto* formCard = new QWidget;
    QVBoxLayout* formLayout = makeCard(formCard);
    formLayout->setContentsMargins(12, 4, 12, 12);
    formLayout->addWidget(form_, 1);
    formLayout->addWidget(problemSummary_);

    auto* yamlCard = new QWidget;
    QVBoxLayout* yamlLayout = makeCard(yamlCard);
    yamlLayout->setContentsMargins(4, 12, 8, 8);
    yamlLayout->addWidget(yamlPane_);
    auto* rightLayout = new QVBoxLayout(rightColumn_);
    rightLayout->setContentsMargins({});
    rightLayout->setSpacing(12);
    rightLayout->addWidget(predictionCard_);
    rightLayout->addWidget(yamlCard, 1);

    auto* splitter = new QSplitter;
    splitter->setHandleWidth(12);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(formCard);
    splitter->addWidget(rightColumn_);
    splitter->setSizes({6200, 3800}); // Sizes that exceed the window act as a ratio.
    return splitter;
}

void ConfigurePage::open(const QString& path) {
    Q_EMIT document_.commitRequested(); // Otherwise pending text would be committed into the new file.
    const bool isAnotherFile = path != document_.config().path;
    document_.open(path);
    if (isAnotherFile) {
        predictionCard_->clear();
        form_->setCheckedRanks({});
    }
    yamlPane_->goToLine(1);
    setCurrentIndex(editorStackIndex);
}

void ConfigurePage::commitTypedText() {
    Q_EMIT document_.commitRequested();
    document_.check();
}

const RunConfig& ConfigurePage::config() {
    commitTypedText();
    return document_.config();
}

void ConfigurePage::refresh() {
    const QString& path = document_.config().path;
    title_->setText(QFileInfo(path).fileName());
    title_->setToolTip(plainToolTip(path));
    editedMark_->setVisible(hasUnsavedWork());
    undoButton_->setEnabled(document_.canUndo());
    redoButton_->setEnabled(document_.text().isRedoAvailable());
    problemSummary_->refresh();
    refreshDiskNotice();

    const QString blockedReason = launchBlockedReason();
    for (QPushButton* button : {launchButton_, launchMenuButton_, compareButton_}) {
        setDisabledReason(button, blockedReason);
    }
    if (blockedReason.isEmpty()) { // Enabling the buttons has cleared their tool tips.
        launchMenuButton_->setToolTip(launchMenuButton_->accessibleName());
        compareButton_->setToolTip(tr("Queue a run under each policy, and compare them"));
    }
    setDisabledReason(checkButton_, isChecking_ ? tr("The hosts are being checked.") : blockedReason);
}

QString ConfigurePage::launchBlockedReason() const {
    if (isLaunching_) {
        return tr("The run is being launched.");
    }
    if (isChecking_) {
        return tr("The check is using the devices.");
    }
    for (const Problem& problem : document_.config().problems) {
        if (!problem.warning) {
            return describe(problem, title_->text());
        }
    }
    return {};
}

void ConfigurePage::refreshDiskNotice() {
    const QString fileName = title_->text();
    switch (document_.diskState()) {
    case RunDocument::DiskState::Changed:
        diskNotice_->showMessage(
            tr("%1 has changed on disk, and has unsaved changes here. If you load it, Undo brings yours back.")
                .arg(fileName),
            "warning", tr("Load it"), [this] { document_.reload(); });
        break;
    case RunDocument::DiskState::Unreadable:
        diskNotice_->showMessage(tr("%1 is gone, or can no longer be read. Its text is still here.").arg(fileName),
                                 "warning", tr("Save"), [this] { save(/*asNewFile=*/false); });
        break;
    case RunDocument::DiskState::Same:
        diskNotice_->showMessage({}, {});
        break;
    }
}

void ConfigurePage::setYamlVisible(bool visible) {
    rightColumn_->setVisible(visible);
    toggleYamlButton_->setText(visible ? tr("Hide YAML") : tr("Show YAML"));
}

void ConfigurePage::reveal(const QString& key) {
    if (document_.isOpen()) {
        Q_EMIT document_.commitRequested();
        goTo(key, document_.config().root.lineOf(splitKey(key)));
    }
}

void ConfigurePage::goTo(const QString& key, int line) {
    yamlPane_->goToLine(line);
    if (!form_->reveal(key)) {
        setYamlVisible(true);
        yamlPane_->setFocus();
    }
}

bool ConfigurePage::isReadyToUseHosts() {
    return config().isValid() && !isChecking_ && !isLaunching_;
}

void ConfigurePage::requestCheck() {
    if (isReadyToUseHosts()) {
        Q_EMIT checkRequested();
    }
}

void ConfigurePage::setChecking(bool checking) {
    isChecking_ = checking;
    predictionCard_->setChecking(checking);
    refresh();
}

void ConfigurePage::setPreflight(const Preflight& result) {
    isChecking_ = false;
    predictionCard_->setPreflight(result);
    form_->setCheckedRanks(result.ranks);
    refresh();
}

void ConfigurePage::requestLaunch(void (ConfigurePage::*signal)(const RunConfig&)) {
    if (isReadyToUseHosts()) {
        isLaunching_ = true;
        refresh();
        Q_EMIT(this->*signal)(document_.config());
    }
}

void ConfigurePage::launchEnded(const QString& failureReason) {
    isLaunching_ = false;
    refresh();
    if (!failureReason.isEmpty()) {
        showError(failureReason);
    }
}

void ConfigurePage::showError(const QString& reason) {
    problemSummary_->showMessage(reason, "danger", tr("Dismiss"), [this] { refresh(); });
}

bool ConfigurePage::hasUnsavedWork() {
    return document_.text().isModified() || document_.diskState() == RunDocument::DiskState::Unreadable;
}

bool ConfigurePage::confirmOverwrite() {
    if (document_.diskState() == RunDocument::DiskState::Same || !QFileInfo::exists(document_.config().path)) {
        return true;
    }
    const QString text = document_.diskState() == RunDocument::DiskState::Changed
                             ? tr("Another program has changed %1. Save your text over its changes?")
                             : tr("%1 has changed on disk, and can no longer be read. Save your text over it?");
    QMessageBox question(QMessageBox::Warning, tr("Changed on disk"), text.arg(title_->text()),
                         QMessageBox::Save | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::Cancel);
    return question.exec() == QMessageBox::Save;
}

bool ConfigurePage::save(bool asNewFile) {
    commitTypedText();
    document_.checkDisk();
    QString path = document_.config().path; // It becomes empty if the user cancels.
    if (asNewFile) {
        path = QFileDialog::getSaveFileName(this, tr("Save the run file"), path, tr("Run files (*.yaml *.yml *.json)"));
    } else if (!confirmOverwrite()) {
        path.clear();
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
    commitTypedText();
    if (!hasUnsavedWork()) {
        return true;
    }
    QMessageBox question(QMessageBox::Warning, tr("Unsaved changes"), tr("Save the changes to %1?").arg(title_->text()),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    if (answer == QMessageBox::Save) {
        return save(/*asNewFile=*/false);
    }
    return answer == QMessageBox::Discard;
}

} // namespace paceline
