#include "ui/start/project_form.h"

#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QComboBox>
#include <QFileDialog>
#include <QRadioButton>
#include <QRegularExpression>

namespace paceline {
namespace {

/// An empty input stands for the suggestion that it shows in grey.
QString textOrPlaceholder(const QLineEdit* input) {
    const QString text = input->text().trimmed();
    return text.isEmpty() ? input->placeholderText() : text;
}

/// The input holds a file:// URL if a file was dropped on it. A relative path starts at the home folder.
QString absolutePathIn(const QLineEdit* input) {
    const QString text = textOrPlaceholder(input);
    return resolvePath(text.startsWith("file://") ? QUrl(text).toLocalFile() : text, QDir::homePath());
}

} // namespace

ProjectForm::ProjectForm()
    : title_(makeLabel({}, "heading")), explanation_(makeParagraph({})),
      useSkeleton_(new QRadioButton(tr("Write a skeleton for me"))),
      useOwnWorkload_(new QRadioButton(tr("Use my workload file"))), inputs_(new QGridLayout),
      workloadFile_(makeLineInput("workloadFile", {})), factory_(new QComboBox),
      scriptFile_(makeLineInput("scriptFile", {})),
      arguments_(makeLineInput("scriptArguments", tr("What follows the script's name after torchrun"))),
      name_(makeLineInput("projectName", {})), folder_(makeLineInput("projectFolder", {})),
      status_(makeParagraph({}, "muted")),
      createButton_(makeButton(tr("Create and choose hosts"), "createProject", "accent")) {
    setObjectName("projectForm");
    explanation_->setObjectName("projectAbout");
    useSkeleton_->setObjectName("useSkeleton");
    useOwnWorkload_->setObjectName("useOwnWorkload");
    status_->setObjectName("projectVerdict");
    addInputs();

    QPushButton* cancel = makeButton(tr("Cancel"), "cancelProject");
    auto* footer = new QHBoxLayout;
    footer->addWidget(status_, 1);
    footer->addWidget(cancel);
    footer->addWidget(createButton_);
    QHBoxLayout* choices = makeRow({useSkeleton_, useOwnWorkload_});
    choices->setSpacing(24);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(12);
    layout->addWidget(title_);
    layout->addLayout(choices);
    layout->addWidget(explanation_);
    layout->addLayout(inputs_);
    layout->addLayout(footer);

    connect(useSkeleton_, &QRadioButton::clicked, this, [this] { setKind(Kind::Skeleton); });
    connect(useOwnWorkload_, &QRadioButton::clicked, this, [this] { setKind(Kind::Workload); });
    connect(cancel, &QPushButton::clicked, this, &ProjectForm::dismissed);
    connect(createButton_, &QPushButton::clicked, this, &ProjectForm::createFiles);
    hide();
}

void ProjectForm::addInputs() {
    factory_->setObjectName("workloadFactory");
    factory_->setEditable(true);
    factory_->setInsertPolicy(QComboBox::NoInsert);
    addInputRow(inputs_, tr("Workload file"), workloadFile_, makeBrowseButton(workloadFile_));
    addInputRow(inputs_, tr("Class or function"), factory_);
    addInputRow(inputs_, tr("Script"), scriptFile_, makeBrowseButton(scriptFile_));
    addInputRow(inputs_, tr("Arguments"), arguments_);
    addInputRow(inputs_, tr("Name of the run"), name_);
    addInputRow(inputs_, tr("Folder"), folder_, makeBrowseButton(folder_));

    connect(workloadFile_, &QLineEdit::textChanged, this, &ProjectForm::updateFactoryChoices);
    connect(factory_, &QComboBox::editTextChanged, this, &ProjectForm::refresh);
    for (const QLineEdit* input : {workloadFile_, scriptFile_, arguments_, name_, folder_}) {
        connect(input, &QLineEdit::textChanged, this, &ProjectForm::refresh);
    }
}

QPushButton* ProjectForm::makeBrowseButton(QLineEdit* input) {
    QPushButton* button = makeButton(tr("Browse…"), "browse");
    connect(button, &QPushButton::clicked, this, [this, input] { browse(input); });
    return button;
}

void ProjectForm::open(Kind kind, const QString& pythonFile) {
    setKind(kind);
    if (!pythonFile.isEmpty()) {
        pythonFileInput()->setText(homeRelative(pythonFile));
    }
    QRadioButton* choice = kind == Kind::Workload ? useOwnWorkload_ : useSkeleton_;
    choice->setChecked(true);
    show();
    QLineEdit* firstInput = kind == Kind::Skeleton ? name_ : pythonFileInput();
    firstInput->setFocus();
}

void ProjectForm::setKind(Kind kind) {
    kind_ = kind;
    const bool isScript = kind == Kind::Script;
    title_->setText(isScript ? tr("My torchrun script") : tr("My Python model"));
    explanation_->setText(explanationText());
    useSkeleton_->setVisible(!isScript);
    useOwnWorkload_->setVisible(!isScript);
    showInputRow(inputs_, workloadFile_, kind == Kind::Workload);
    showInputRow(inputs_, factory_, kind == Kind::Workload);
    showInputRow(inputs_, scriptFile_, isScript);
    showInputRow(inputs_, arguments_, isScript);
    showInputRow(inputs_, folder_, kind == Kind::Skeleton);
    refresh();
}

QString ProjectForm::explanationText() const {
    switch (kind_) {
    case Kind::Skeleton:
        return tr("The skeleton is a Python class with a model, a dataset and a loss. It trains as it is, on "
                  "made-up data, so you can try your hosts first and then put in your own code.");
    case Kind::Workload:
        return tr("Paceline calls the class or function with a dict of settings, and needs an object with "
                  "the methods model(), dataset(split) and loss(model, batch). Your file isn't changed.");
    case Kind::Script:
        return tr("Your script runs unchanged, once on each device; Paceline launches, restarts and "
                  "watches it. A script keeps its own averaging, so fast ranks still wait for slow ones. "
                  "To have the work shared by speed, use My Python model.");
    }
    return {};
}

QLineEdit* ProjectForm::pythonFileInput() const {
    return kind_ == Kind::Script ? scriptFile_ : workloadFile_;
}

bool ProjectForm::lacksPythonFile() const {
    return kind_ != Kind::Skeleton && pythonFileInput()->text().trimmed().isEmpty();
}

QString ProjectForm::suggestedName() const {
    // This matches anything but letters, digits, dots, dashes and underscores, such as the space in "my data".
    static const QRegularExpression notAllowedInName(R"([^\w.-]+)", QRegularExpression::UseUnicodePropertiesOption);
    if (kind_ == Kind::Skeleton) {
        return "my-model";
    }
    if (lacksPythonFile()) {
        return {};
    }
    return QFileInfo(absolutePathIn(pythonFileInput())).completeBaseName().replace(notAllowedInName, "-");
}

void ProjectForm::browse(QLineEdit* input) {
    const QString current = absolutePathIn(input);
    const QString path = input == folder_ ? QFileDialog::getExistingDirectory(this, tr("Choose a folder"), current)
                                          : QFileDialog::getOpenFileName(this, tr("Choose a Python file"), current,
                                                                         tr("Python files (*.py);;All files (*)"));
    if (!path.isEmpty()) {
        input->setText(homeRelative(path));
    }
}

void ProjectForm::updateFactoryChoices() {
    factory_->clear();
    factory_->addItems(scanPythonFile(absolutePathIn(workloadFile_)).factories);
}

void ProjectForm::refresh() {
    name_->setPlaceholderText(suggestedName());
    folder_->setPlaceholderText("~/paceline-projects/" + textOrPlaceholder(name_));
    if (lacksPythonFile()) {
        // The user has made no mistake yet, so the text isn't red.
        showStatus(tr("Choose the file first."), /*isProblem=*/false);
        setDisabledReason(createButton_, status_->text());
        return;
    }
    try {
        const Draft files = draft();
        checkUnwritten(files);
        const QFileInfo runFile(files.first().path);
        const QString folder = homeRelative(runFile.path());
        const QString text =
            files.size() == 1
                ? tr("Writes %1 in %2. The code in that folder is copied to each host.").arg(runFile.fileName(), folder)
                : tr("Writes %1 and %2 in %3. The code in that folder is copied to each host.")
                      .arg(runFile.fileName(), QFileInfo(files.last().path).fileName(), folder);
        showStatus(text, /*isProblem=*/false);
    } catch (const Failure& failure) {
        showStatus(wording(failure.reason()), /*isProblem=*/true);
    }
}

void ProjectForm::showStatus(const QString& text, bool isProblem) {
    status_->setText(text);
    setTone(status_, isProblem ? "danger" : "");
    setDisabledReason(createButton_, isProblem ? text : QString());
}

Draft ProjectForm::draft() const {
    const QString name = textOrPlaceholder(name_);
    switch (kind_) {
    case Kind::Skeleton:
        return draftSkeleton(absolutePathIn(folder_), name);
    case Kind::Workload:
        return draftForWorkload(absolutePathIn(workloadFile_), factory_->currentText().trimmed(), name);
    case Kind::Script:
        return draftForScript(absolutePathIn(scriptFile_), arguments_->text(), name);
    }
    return {};
}

void ProjectForm::createFiles() {
    try {
        Q_EMIT created(writeDraft(draft()));
    } catch (const Failure& failure) {
        showStatus(wording(failure.reason()), /*isProblem=*/true);
        createButton_->setEnabled(true); // The user may fix the cause outside the form, and then try again.
    }
}

void ProjectForm::keyPressEvent(QKeyEvent* event) {
    handleFormKey(event, this, createButton_, [this] { Q_EMIT dismissed(); });
}

} // namespace paceline
