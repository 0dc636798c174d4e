#include "ui/editor/configure_page.h"

#include "core/support/wording.h"
#include "ui/editor/inputs.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSplitter>
#include <QTabBar>

namespace paceline {

ConfigurePage::ConfigurePage(const Theme& theme)
    : title_(new ElidedLabel("title")), edited_(makeLabel(tr("edited"), "muted")),
      launch_(makeButton(tr("Launch"), "launch", "accent")), tabs_(new QTabBar),
      form_(new SettingsForm(document_, theme, tabs_)), yaml_(new YamlPane(document_, theme)), yamlCard_(new QWidget),
      problems_(new Banner("problems")) {
    QPushButton* demo = makeButton(tr("Open the demo"), "openDemo", "accent");
    addWidget(makeEmptyState(tr("No run file is open. Start from the demo, or open your own with Ctrl+O."), demo));
    connect(demo, &QPushButton::clicked, this, &ConfigurePage::demoRequested);

    tabs_->setObjectName("formTabs");
    tabs_->setAccessibleName(tr("Groups of settings"));
    tabs_->setExpanding(false);
    auto* formCard = new QWidget;
    QVBoxLayout* formLayout = makeCard(formCard);
    formLayout->setContentsMargins(12, 4, 12, 12);
    formLayout->addWidget(form_, 1);
    formLayout->addWidget(problems_);
    QVBoxLayout* yamlLayout = makeCard(yamlCard_);
    yamlLayout->setContentsMargins(4, 12, 8, 8);
    yamlLayout->addWidget(yaml_);
    auto* halves = new QSplitter;
    halves->setHandleWidth(12);
    halves->setChildrenCollapsible(false);
    halves->addWidget(formCard);
    halves->addWidget(yamlCard_);
    halves->setSizes({6200, 3800});

    auto* content = new QWidget;
    QVBoxLayout* layout = makePage(content);
    layout->addLayout(makeHeader(theme));
    layout->addWidget(tabs_);
    layout->addWidget(halves, 1);
    addWidget(content);
    connect(&document_, &RunDocument::checked, this, &ConfigurePage::refresh);
    connect(&document_, &RunDocument::editFailed, this, &ConfigurePage::showError);
}

ConfigurePage::~ConfigurePage() {
    // The views go first: they refer to the document, which as a member would otherwise go before them.
    document_.disconnect();
    delete widget(1);
}

QHBoxLayout* ConfigurePage::makeHeader(const Theme& theme) {
    QPushButton* more = makeIconButton(theme.icon("more"), tr("More actions"), "fileActions");
    QPushButton* open = makeButton(tr("Open…"), "open");
    QPushButton* store = makeButton(tr("Save"), "save");
    QPushButton* toggle = makeButton(tr("Hide YAML"), "toggleYaml");
    auto* menu = new QMenu(more);
    menu->addAction(tr("Save as…"), QKeySequence::SaveAs, this, [this] { save(true); });
    menu->addAction(tr("Undo"), QKeySequence::Undo, this, [this] { document_.text().undo(); });
    menu->addAction(tr("Redo"), QKeySequence::Redo, this, [this] { document_.text().redo(); });
    menu->addAction(tr("Open the demo"), this, &ConfigurePage::demoRequested);
    more->setMenu(menu);
    more->addActions(menu->actions());
    store->setShortcut(QKeySequence::Save);
    launch_->setShortcut(tr("Ctrl+Return"));
    connect(open, &QPushButton::clicked, this, &ConfigurePage::openRequested);
    connect(store, &QPushButton::clicked, this, [this] { save(false); });
    connect(launch_, &QPushButton::clicked, this, &ConfigurePage::launch);
    connect(toggle, &QPushButton::clicked, this, [this, toggle] {
        yamlCard_->setVisible(yamlCard_->isHidden());
        toggle->setText(yamlCard_->isHidden() ? tr("Show YAML") : tr("Hide YAML"));
    });
    return makeRow({title_, edited_}, {more, open, store, toggle, launch_});
}

void ConfigurePage::open(const QString& path) {
    document_.open(path);
    yaml_->goToLine(1);
    setCurrentIndex(1);
}

/// Takes in what was typed a moment ago.
void ConfigurePage::settle() {
    for (TypedInput* input : form_->findChildren<TypedInput*>()) {
        input->flush();
    }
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
    edited_->setVisible(document_.text().isModified());
    const auto errors = static_cast<int>(errorCount(config.problems));
    const auto first =
        errors > 0 ? std::ranges::find(config.problems, false, &Problem::warning) : config.problems.begin();
    QString text;
    if (first != config.problems.end()) {
        const QString place = first->line > 0 ? tr("Line %1").arg(first->line) : title_->text();
        const QString lead = errors == 0   ? tr("Warning.")
                             : errors == 1 ? tr("1 problem keeps this from launching.")
                                           : tr("%1 problems keep this from launching.").arg(errors);
        text = QString("%1 %2: %3")
                   .arg(lead, first->key.isEmpty() ? place : place + ", " + first->key, wording(first->message));
        problems_->say(text, errors > 0 ? "danger" : "warning", tr("Show"), [this, problem = *first] {
            yaml_->goToLine(problem.line);
            if (!form_->reveal(problem.key)) {
                yamlCard_->show();
                yaml_->setFocus();
            }
        });
    } else {
        problems_->say({}, {});
    }
    setBlocked(launch_, launching_ ? tr("The run is being launched.") : errors > 0 ? text : QString());
}

void ConfigurePage::launch() {
    settle();
    if (document_.config().isValid() && !std::exchange(launching_, true)) {
        refresh();
        Q_EMIT launchRequested(document_.config());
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

bool ConfigurePage::save(bool asNewFile) {
    settle();
    QString path = document_.config().path;
    if (asNewFile) {
        path = QFileDialog::getSaveFileName(this, tr("Save the run file"), path, tr("Run files (*.yaml *.yml *.json)"));
    }
    try {
        if (!path.isEmpty()) {
            document_.saveAs(path);
        }
    } catch (const Failure& failure) {
        showError(wording(failure.reason()));
    }
    return !document_.text().isModified();
}

bool ConfigurePage::mayClose() {
    settle();
    if (!document_.text().isModified()) {
        return true;
    }
    QMessageBox question(QMessageBox::Warning, tr("Unsaved changes"), tr("Save the changes to %1?").arg(title_->text()),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

} // namespace paceline
