#include "ui/shell/sidebar.h"

#include "ui/widgets/parts.h"

#include <QProgressBar>

namespace paceline {
namespace {

constexpr int sidebarWidth = 184;
constexpr qsizetype mostActiveShown = 6;

} // namespace

Sidebar::Sidebar(const Theme& theme, const RunCatalog& catalog)
    : activeHeading_(makeLabel(tr("ACTIVE"), "muted")), active_(new QVBoxLayout) {
    setProperty("role", "sidebar");
    setAttribute(Qt::WA_StyledBackground);
    setFixedWidth(sidebarWidth);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 20, 12, 12);
    layout->setSpacing(4);
    QLabel* brand = makeLabel(tr("Paceline"), "brand");
    brand->setContentsMargins(12, 0, 0, 16);
    layout->addWidget(brand);
    for (const auto& [text, name] : {std::pair(tr("Configure"), "configure"), std::pair(tr("Monitor"), "monitor"),
                                     std::pair(tr("Runs"), "runs"), std::pair(tr("Hosts"), "hosts")}) {
        QPushButton* button = makeButton("  " + text, name, "nav");
        const auto index = static_cast<int>(pages_.buttons().size());
        button->setIcon(theme.icon(name));
        button->setCheckable(true);
        button->setShortcut(QKeySequence(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index)));
        pages_.addButton(button, index);
        layout->addWidget(button);
    }
    activeHeading_->setContentsMargins(12, 24, 0, 0);
    activeHeading_->hide();
    layout->addWidget(activeHeading_);
    layout->addLayout(active_);
    layout->addStretch();
    QPushButton* look = makeButton("  " + tr("Light or dark"), "toggleTheme", "nav");
    look->setIcon(theme.icon("theme"));
    layout->addWidget(look);

    connect(&pages_, &QButtonGroup::idClicked, this,
            [this](int index) { Q_EMIT pageChosen(static_cast<Page>(index)); });
    connect(look, &QPushButton::clicked, this, &Sidebar::themeToggled);
    connect(&catalog, &RunCatalog::changed, this, [this, &catalog] { showActive(catalog.runs()); });
}

void Sidebar::mark(Page page) {
    pages_.button(static_cast<int>(page))->setChecked(true);
}

void Sidebar::showActive(const std::vector<ListedRun>& runs) {
    qsizetype shown = 0;
    for (const ListedRun& run : runs) {
        if (isOver(run.stage) || shown == mostActiveShown) {
            continue;
        }
        if (shown == entries_.size()) {
            QWidget* entry = entries_.emplace_back(new QWidget);
            QPushButton* button = makeButton({}, "activeRun", "nav");
            auto* bar = new QProgressBar;
            bar->setTextVisible(false);
            bar->setAccessibleName(tr("Progress"));
            bar->setFixedWidth(sidebarWidth - 48);
            auto* layout = new QVBoxLayout(entry);
            layout->setContentsMargins({});
            layout->setSpacing(0);
            layout->addWidget(button);
            layout->addWidget(bar, 0, Qt::AlignHCenter);
            active_->addWidget(entry);
            connect(button, &QPushButton::clicked, this,
                    [this, entry] { Q_EMIT runChosen(entry->property("directory").toString()); });
        }
        QWidget* entry = entries_[shown++];
        const QString name =
            fontMetrics().elidedText(run.directory.name().simplified(), Qt::ElideRight, sidebarWidth - 64);
        entry->setProperty("directory", run.directory.path());
        entry->setToolTip(plainTip(run.directory.label()));
        entry->findChild<QPushButton*>()->setText(QString(name).replace('&', "&&"));
        entry->findChild<QProgressBar*>()->setValue(
            static_cast<int>(run.totalSteps > 0 ? 100 * run.step / run.totalSteps : 0));
    }
    for (qsizetype index = 0; index < entries_.size(); ++index) {
        entries_[index]->setVisible(index < shown);
    }
    activeHeading_->setVisible(shown > 0);
}

} // namespace paceline
