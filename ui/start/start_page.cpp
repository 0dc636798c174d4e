#include "ui/start/start_page.h"

#include "core/runfile/editing/examples.h"
#include "ui/start/active_runs.h"
#include "ui/start/recent_files.h"
#include "ui/widgets/form_parts.h"

#include <QPainter>
#include <QScrollArea>

namespace paceline {
namespace {

/// Paints its icon anew each time, so that it follows the theme.
class TemplateIcon : public QWidget {
public:
    explicit TemplateIcon(QIcon icon) : icon_(std::move(icon)) { setFixedSize(24, 24); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        icon_.paint(&painter, rect(), Qt::AlignCenter, QIcon::Normal, QIcon::On);
    }

private:
    QIcon icon_;
};

QPushButton* makeTemplateButton(const QIcon& icon, const char* name, const QString& title, const QString& about) {
    auto* button = new PanelButton(name, "template");
    button->setAccessibleName(title);
    button->setAccessibleDescription(about);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(button);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(8);
    layout->addWidget(new TemplateIcon(icon));
    layout->addWidget(makeParagraph(title, "heading"));
    layout->addWidget(makeParagraph(about, "muted"));
    layout->addStretch();
    return button;
}

QWidget* makeStartList(const QString& title, const QWidgetList& parts) {
    auto* card = new QWidget;
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QVBoxLayout* layout = makeCard(card);
    layout->setContentsMargins(4, 16, 8, 12);
    QLabel* heading = makeLabel(title, "heading");
    heading->setContentsMargins(12, 0, 0, 4);
    layout->addWidget(heading);
    std::ranges::for_each(parts, [&](QWidget* part) { layout->addWidget(part); });
    layout->addStretch();
    return card;
}

} // namespace

StartPage::StartPage(const Theme& theme, const RunCatalog& catalog)
    : python_(makeTemplateButton(theme.icon("template-python"), "pythonTemplate", tr("My Python model"),
                                 tr("Your model, data and loss, from a skeleton or your own file. Fast devices do more "
                                    "of the work."))),
      script_(makeTemplateButton(theme.icon("template-script"), "scriptTemplate", tr("My torchrun script"),
                                 tr("Launched, restarted and watched as it is. A script keeps its own averaging."))),
      form_(new ProjectForm), recent_(new RecentFiles(theme)), lists_(makeLists(catalog)) {
    QPushButton* demo =
        makeTemplateButton(theme.icon("template-demo"), "demoTemplate", tr("Built-in demo"),
                           tr("A small net on Fashion-MNIST, on three unequal CPU ranks of this machine."));
    QPushButton* pipeline =
        makeTemplateButton(theme.icon("template-pipeline"), "pipelineTemplate", tr("Pipeline"),
                           tr("A transformer cut into stages, for models that don't fit on one device."));
    QPushButton* open = makeButton(tr("Open…"), "startOpen");
    python_->setCheckable(true);
    script_->setCheckable(true);
    auto* templates = new QHBoxLayout;
    for (QPushButton* button : {demo, python_, script_, pipeline}) {
        templates->addWidget(button, 1);
    }
    auto* content = new QWidget;
    content->setProperty("role", "clear");
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addLayout(templates);
    column->addWidget(form_);
    column->addWidget(lists_);
    column->addStretch(1);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    QVBoxLayout* layout = makePage(this);
    auto* aside = new ElidedLabel("muted");
    aside->setText(tr("What do you want to train?"));
    layout->addLayout(makeRow({makeLabel(tr("Start"), "title"), aside}, {open}));
    layout->addWidget(area, 1);

    using enum ProjectForm::Kind;
    connect(open, &QPushButton::clicked, this, &StartPage::openRequested);
    connect(demo, &QPushButton::clicked, this, &StartPage::openDemo);
    connect(pipeline, &QPushButton::clicked, this, [this] { openExample("fashion-pipeline.yaml"); });
    connect(python_, &QPushButton::clicked, this, [this] { showForm(Skeleton); });
    connect(script_, &QPushButton::clicked, this, [this] { showForm(Script); });
    connect(form_, &ProjectForm::dismissed, this, [this] { showForm({}); });
    connect(form_, &ProjectForm::created, this, [this](const QString& runFile) {
        showForm({});
        remember(runFile);
        Q_EMIT created(runFile);
    });
    connect(recent_, &RecentFiles::chosen, this, &StartPage::chosen);
    connect(recent_, &RecentFiles::rowsChanged, this, [this] { orderTabsByLayout(this); });
    orderTabsByLayout(this);
}

QWidget* StartPage::makeLists(const RunCatalog& catalog) {
    auto* active = new ActiveRuns(catalog, true);
    QLabel* none = makeParagraph(tr("Nothing is training. Runs go on when the window is closed."), "muted");
    none->setContentsMargins(12, 4, 12, 4);
    auto* lists = new QWidget;
    auto* layout = new QHBoxLayout(lists);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(makeStartList(tr("Recent files"), {recent_}), 1);
    layout->addWidget(makeStartList(tr("Active runs"), {none, active}), 1);
    connect(active, &ActiveRuns::countChanged, none, [none](qsizetype count) { none->setVisible(count == 0); });
    connect(active, &ActiveRuns::chosen, this, &StartPage::chosen);
    connect(active, &ActiveRuns::allRequested, this, &StartPage::runsRequested);
    return lists;
}

void StartPage::showForm(std::optional<ProjectForm::Kind> kind, const QString& source) {
    if (kind) {
        form_->open(*kind, source);
    } else {
        (script_->isChecked() ? script_ : python_)->setFocus();
        form_->hide();
    }
    script_->setChecked(kind == ProjectForm::Kind::Script);
    python_->setChecked(kind && !script_->isChecked());
    lists_->setVisible(!kind);
}

void StartPage::offerFor(const QString& pythonFile) {
    showForm(outlineOfPython(pythonFile).hasWorkload ? ProjectForm::Kind::Workload : ProjectForm::Kind::Script,
             pythonFile);
}

void StartPage::remember(const QString& runFile) {
    recent_->remember(runFile);
}

void StartPage::openDemo() {
    openExample(demoFileName);
}

void StartPage::openExample(const QString& fileName) {
    try {
        Q_EMIT chosen(ownExample(fileName));
    } catch (const Failure& failure) {
        Q_EMIT failed(wording(failure.reason()));
    }
}

} // namespace paceline
