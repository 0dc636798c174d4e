#include "ui/shell/sidebar.h"

#include "core/support/language.h"
#include "ui/start/active_runs.h"
#include "ui/widgets/parts.h"

#include <QMenu>

namespace paceline {
namespace {

constexpr int sidebarWidth = 184;

} // namespace

Sidebar::Sidebar(const Theme& theme, const RunCatalog& catalog) : active_(new ActiveRuns(catalog, false)) {
    setProperty("role", "sidebar");
    setAttribute(Qt::WA_StyledBackground);
    setFixedWidth(sidebarWidth);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 20, 12, 12);
    layout->setSpacing(4);
    QLabel* brand = makeLabel(tr("Paceline"), "brand");
    brand->setContentsMargins(12, 0, 0, 16);
    layout->addWidget(brand);
    for (const auto& [text, name] :
         {std::pair(tr("Start"), "start"), std::pair(tr("Configure"), "configure"), std::pair(tr("Hosts"), "hosts"),
          std::pair(tr("Monitor"), "monitor"), std::pair(tr("Runs"), "runs")}) {
        QPushButton* button = makeButton("  " + text, name, "nav");
        const auto index = static_cast<int>(pages_.buttons().size());
        button->setIcon(theme.icon(name));
        button->setCheckable(true);
        button->setShortcut(QKeySequence(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index)));
        button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
        button->setAccessibleName(text);
        pages_.addButton(button, index);
        layout->addWidget(button);
    }
    QLabel* heading = makeLabel(tr("ACTIVE"), "muted");
    heading->setContentsMargins(12, 24, 0, 4);
    heading->hide();
    layout->addWidget(heading);
    layout->addWidget(active_);
    layout->addStretch();
    QPushButton* look = makeButton("  " + tr("Light or dark"), "toggleTheme", "nav");
    look->setIcon(theme.icon("theme"));
    layout->addWidget(look);
    QPushButton* language = makeButton("  " + tr("Language"), "language", "nav");
    language->setIcon(theme.icon("language"));
    auto* choices = new QMenu(language);
    QList<Language> offered = languages();
    offered.prepend({{}, tr("As the system")});
    for (const auto& [code, name] : offered) {
        const bool translated = !code.isEmpty() && code != "en";
        QAction* action = choices->addAction(translated ? tr("%1 (model-translated)").arg(name) : name, this,
                                             [this, own = code] { Q_EMIT languageChosen(own); });
        action->setCheckable(code == chosenLanguage());
        action->setChecked(true);
    }
    connect(language, &QPushButton::clicked, choices,
            [=] { choices->popup(language->mapToGlobal(QPoint(0, -choices->sizeHint().height()))); });
    layout->addWidget(language);

    connect(&pages_, &QButtonGroup::idClicked, this,
            [this](int index) { Q_EMIT pageChosen(static_cast<Page>(index)); });
    connect(look, &QPushButton::clicked, this, &Sidebar::themeToggled);
    connect(active_, &ActiveRuns::chosen, this, &Sidebar::runChosen);
    connect(active_, &ActiveRuns::allRequested, this, [this] { Q_EMIT pageChosen(Page::Runs); });
    connect(active_, &ActiveRuns::countChanged, heading,
            [heading](qsizetype count) { heading->setVisible(count > 0); });
}

void Sidebar::mark(Page page) {
    pages_.button(static_cast<int>(page))->setChecked(true);
}

void Sidebar::markWatched(const QString& runId) {
    active_->markWatched(runId);
}

} // namespace paceline
