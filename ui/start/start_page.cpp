#include "ui/start/start_page.h"

#include "core/runfile/editing/examples.h"
#include "ui/start/active_runs.h"
#include "ui/start/recent_files.h"
#include "ui/widgets/form_parts.h"

#include <QPainter>
#include <QScrollArea>

namespace paceline {
namespace {

/// Shows an icon. Unlike a QLabel with a pixmap, it paints the icon each time, so its colour follows the theme.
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

/// Makes one of the large buttons at the top of the page.
QPushButton* makeTemplateButton(const QIcon& icon, const char* name, const QString& title, const QString& description) {
    auto* button = new PanelButton(name, "template");
    button->setAccessibleName(title);
    button->setAccessibleDescription(description);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(button);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(8);
    layout->addWidget(new TemplateIcon(icon));
    layout->addWidget(makeParagraph(title, "heading"));
    layout->addWidget(makeParagraph(description, "muted"));
    layout->addStretch();
    return button;
}

QWidget* makeListCard(const QString& title, const QWidgetList& contents) {
    auto* card = new QWidget;
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QVBoxLayout* layout = makeCard(card);
    layout->setContentsMargins(4, 16, 8, 12);
    QLabel* heading = makeLabel(title, "heading");
    heading->setContentsMargins(12, 0, 0, 4);
    layout->addWidget(heading);
    for (QWidget* widget : contents) {
        layout->addWidget(widget);
    }
    layout->addStretch();
    return card;
}

} // namespace

StartPage::StartPage(const Theme& theme, const RunCatalog& catalog)
    : fineTuneButton_(makeTemplateButton(theme.icon("template-fine-tune"), "fineTuneTemplate", tr("Fine-tune a model"),
                                         tr("A Hugging Face model and a file of your examples. No code is needed."))),
      pythonButton_(
          makeTemplateButton(theme.icon("template-python"), "pythonTemplate", tr("My Python model"),
                             tr("Your model, data and loss, from a skeleton or your own file. Fast devices do more "
                                "of the work."))),
      scriptButton_(
          makeTemplateButton(theme.icon("template-script"), "scriptTemplate", tr("My torchrun script"),
                             tr("Launched, restarted and watched as it is. A script keeps its own averaging."))),
      form_(new ProjectForm), recentFiles_(new RecentFiles(theme)), lists_(makeLists(catalog)) {
    auto* content = new QWidget;
    content->setProperty("role", "clear");
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addLayout(makeTemplateRow(theme));
    column->addWidget(form_);
    column->addWidget(lists_);
    column->addStretch(1);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);

    QPushButton* open = makeButton(tr("Open…"), "startOpen");
    auto* subtitle = new ElidedLabel("muted");
    subtitle->setText(tr("What do you want to train?"));
    QVBoxLayout* layout = makePage(this);
    layout->addLayout(makeRow({makeLabel(tr("Start"), "title"), subtitle}, {open}));
    layout->addWidget(area, 1);

    connect(open, &QPushButton::clicked, this, &StartPage::openRequested);
    connect(form_, &ProjectForm::dismissed, this, &StartPage::hideForm);
    connect(form_, &ProjectForm::created, this, [this](const QString& runFile) {
        hideForm();
        addRecentFile(runFile);
        Q_EMIT created(runFile);
    });
    connect(form_, &ProjectForm::createdForPreview, this, [this](const QString& runFile) {
        hideForm();
        addRecentFile(runFile);
        Q_EMIT createdForPreview(runFile);
    });
    connect(recentFiles_, &RecentFiles::chosen, this, &StartPage::chosen);
    connect(recentFiles_, &RecentFiles::rowsChanged, this, [this] { orderTabsByLayout(this); });
    orderTabsByLayout(this);
}

QLayout* StartPage::makeTemplateRow(const Theme& theme) {
    QPushButton* demo =
        makeTemplateButton(theme.icon("template-demo"), "demoTemplate", tr("Built-in demo"),
                           tr("A small net on Fashion-MNIST, on three unequal CPU ranks of this machine."));
    QPushButton* pipeline =
        makeTemplateButton(theme.icon("template-pipeline"), "pipelineTemplate", tr("Pipeline"),
                           tr("A transformer cut into stages, for models that don't fit on one device."));
    fineTuneButton_->setCheckable(true);
    pythonButton_->setCheckable(true);
    scriptButton_->setCheckable(true);
    auto* templates = new QHBoxLayout;
    for (QPushButton* button : {demo, fineTuneButton_, pythonButton_, scriptButton_, pipeline}) {
        templates->addWidget(button, 1);
    }

    using enum ProjectForm::Kind;
    connect(demo, &QPushButton::clicked, this, &StartPage::openDemo);
    connect(pipeline, &QPushButton::clicked, this, [this] { openExample("fashion-pipeline.yaml"); });
    connect(fineTuneButton_, &QPushButton::clicked, this, [this] { showForm(FineTune); });
    connect(pythonButton_, &QPushButton::clicked, this, [this] { showForm(Skeleton); });
    connect(scriptButton_, &QPushButton::clicked, this, [this] { showForm(Script); });
    return templates;
}

QWidget* StartPage::makeLists(const RunCatalog& catalog) {
    auto* activeRuns = new ActiveRuns(catalog, ActiveRuns::Style::Wide);
    QLabel* emptyText = makeParagraph(tr("Nothing is training. Runs go on when the window is closed."), "muted");
    emptyText->setContentsMargins(12, 4, 12, 4);
    auto* lists = new QWidget;
    auto* layout = new QHBoxLayout(lists);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(makeListCard(tr("Recent files"), {recentFiles_}), 1);
    layout->addWidget(makeListCard(tr("Active runs"), {emptyText, activeRuns}), 1);
    connect(activeRuns, &ActiveRuns::countChanged, emptyText,
            [emptyText](qsizetype count) { emptyText->setVisible(count == 0); });
    connect(activeRuns, &ActiveRuns::chosen, this, &StartPage::chosen);
    connect(activeRuns, &ActiveRuns::allRequested, this, &StartPage::runsRequested);
    return lists;
}

void StartPage::showForm(ProjectForm::Kind kind, const QString& file) {
    using enum ProjectForm::Kind;
    form_->open(kind, file);
    fineTuneButton_->setChecked(kind == FineTune);
    pythonButton_->setChecked(kind == Skeleton || kind == Workload);
    scriptButton_->setChecked(kind == Script);
    lists_->hide();
}

void StartPage::hideForm() {
    for (QPushButton* button : {fineTuneButton_, pythonButton_, scriptButton_}) {
        if (button->isChecked()) {
            button->setFocus(); // The focus returns to the button that opened the form.
            button->setChecked(false);
        }
    }
    form_->hide();
    lists_->show();
}

void StartPage::proposeRunFileFor(const QString& pythonFile) {
    const bool hasWorkload = scanPythonFile(pythonFile).hasWorkload;
    showForm(hasWorkload ? ProjectForm::Kind::Workload : ProjectForm::Kind::Script, pythonFile);
}

void StartPage::proposeFineTuneOn(const QString& dataFile) {
    showForm(ProjectForm::Kind::FineTune, dataFile);
}

void StartPage::addRecentFile(const QString& runFile) {
    recentFiles_->add(runFile);
}

void StartPage::openDemo() {
    openExample(demoFileName);
}

void StartPage::openExample(const QString& fileName) {
    try {
        Q_EMIT chosen(userCopyOfExample(fileName));
    } catch (const Failure& failure) {
        Q_EMIT failed(wording(failure.reason()));
    }
}

} // namespace paceline
