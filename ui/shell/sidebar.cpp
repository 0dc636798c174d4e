#include "ui/shell/sidebar.h"

#include "core/support/language.h"
#include "ui/start/active_runs.h"
#include "ui/widgets/parts.h"

#include <QMenu>

namespace paceline {
namespace {

QPushButton* makeSidebarButton(const QIcon& icon, const QString& text, const char* name) {
    QPushButton* button = makeButton("  " + text, name, "nav"); // The spaces set the text apart from the icon.
    button->setIcon(icon);
    return button;
}

} // namespace

Sidebar::Sidebar(const Theme& theme, const RunCatalog& catalog)
    : activeRuns_(new ActiveRuns(catalog, ActiveRuns::Style::Compact)) {
    setProperty("role", "sidebar");
    setAttribute(Qt::WA_StyledBackground);
    setFixedWidth(184);
    QLabel* brand = makeLabel(tr("Paceline"), "brand");
    brand->setContentsMargins(12, 0, 0, 16);
    QLabel* activeHeading = makeLabel(tr("ACTIVE"), "muted");
    activeHeading->setContentsMargins(12, 24, 0, 4);
    activeHeading->hide();
    QPushButton* themeButton = makeSidebarButton(theme.icon("theme"), tr("Light or dark"), "toggleTheme");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 20, 12, 12);
    layout->setSpacing(4);
    layout->addWidget(brand);
    layout->addWidget(makePageButton(theme, Page::Start, tr("Start"), "start"));
    layout->addWidget(makePageButton(theme, Page::Configure, tr("Configure"), "configure"));
    layout->addWidget(makePageButton(theme, Page::Hosts, tr("Hosts"), "hosts"));
    layout->addWidget(makePageButton(theme, Page::Monitor, tr("Monitor"), "monitor"));
    layout->addWidget(makePageButton(theme, Page::Runs, tr("Runs"), "runs"));
    layout->addWidget(activeHeading);
    layout->addWidget(activeRuns_);
    layout->addStretch();
    layout->addWidget(themeButton);
    layout->addWidget(makeLanguageButton(theme));

    connect(&pageButtons_, &QButtonGroup::idClicked, this,
            [this](int index) { Q_EMIT pageChosen(static_cast<Page>(index)); });
    connect(themeButton, &QPushButton::clicked, this, &Sidebar::themeToggled);
    connect(activeRuns_, &ActiveRuns::chosen, this, &Sidebar::runChosen);
    connect(activeRuns_, &ActiveRuns::allRequested, this, [this] { Q_EMIT pageChosen(Page::Runs); });
    connect(activeRuns_, &ActiveRuns::countChanged, activeHeading,
            [activeHeading](qsizetype count) { activeHeading->setVisible(count > 0); });
}

QPushButton* Sidebar::makePageButton(const Theme& theme, Page page, const QString& text, const char* name) {
    const auto index = static_cast<int>(page);
    QPushButton* button = makeSidebarButton(theme.icon(name), text, name);
    button->setCheckable(true);
    button->setShortcut(QKeySequence(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index)));
    button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
    button->setAccessibleName(text);
    pageButtons_.addButton(button, index);
    return button;
}

QPushButton* Sidebar::makeLanguageButton(const Theme& theme) {
    QPushButton* button = makeSidebarButton(theme.icon("language"), tr("Language"), "language");
    auto* menu = new QMenu(button);
    QList<Language> choices = languages();
    choices.prepend({.code = {}, .name = tr("As the system")});
    for (const Language& language : choices) {
        const bool isTranslation = !language.code.isEmpty() && language.code != "en";
        const QString text = isTranslation ? tr("%1 (model-translated)").arg(language.name) : language.name;
        QAction* action = menu->addAction(text, this, [this, language] { Q_EMIT languageChosen(language.code); });
        if (language.code == chosenLanguage()) {
            action->setCheckable(true);
            action->setChecked(true);
        }
    }
    // The button is at the bottom of the window, so its menu opens above it.
    connect(button, &QPushButton::clicked, menu,
            [button, menu] { menu->popup(button->mapToGlobal(QPoint(0, -menu->sizeHint().height()))); });
    return button;
}

void Sidebar::markCurrentPage(Page page) {
    pageButtons_.button(static_cast<int>(page))->setChecked(true);
}

void Sidebar::markWatched(const QString& runId) {
    activeRuns_->markWatched(runId);
}

} // namespace paceline
