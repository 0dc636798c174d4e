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
      model_(makeLineInput("pretrainedModel", "HuggingFaceTB/SmolLM2-135M-Instruct")),
      dataFile_(makeLineInput("dataFile", {})), name_(makeLineInput("projectName", {})),
      folder_(makeLineInput("projectFolder", {})), status_(makeParagraph({}, "muted")),
      previewButton_(makeButton(tr("Create and preview the data"), "createAndPreview")),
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
    footer->addWidget(previewButton_);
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
    connect(createButton_, &QPushButton::clicked, this, [this] { createFiles(&ProjectForm::created); });
    connect(previewButton_, &QPushButton::clicked, this, [this] { createFiles(&ProjectForm::createdForPreview); });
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
    addInputRow(inputs_, tr("Model"), model_, makeBrowseButton(model_));
    addInputRow(inputs_, tr("Data file"), dataFile_, makeBrowseButton(dataFile_));
    addInputRow(inputs_, tr("Name of the run"), name_);
    addInputRow(inputs_, tr("Folder"), folder_, makeBrowseButton(folder_));

    connect(workloadFile_, &QLineEdit::textChanged, this, &ProjectForm::updateFactoryChoices);
    connect(factory_, &QComboBox::editTextChanged, this, &ProjectForm::refresh);
    for (const QLineEdit* input : {workloadFile_, scriptFile_, arguments_, model_, dataFile_, name_, folder_}) {
        connect(input, &QLineEdit::textChanged, this, &ProjectForm::refresh);
    }
}

QPushButton* ProjectForm::makeBrowseButton(QLineEdit* input) {
    QPushButton* button = makeButton(tr("Browse…"), "browse");
    connect(button, &QPushButton::clicked, this, [this, input] { browse(input); });
    return button;
}

void ProjectForm::open(Kind kind, const QString& file) {
    setKind(kind);
    if (!file.isEmpty()) {
        fileInput()->setText(homeRelative(file));
    }
    QRadioButton* choice = kind == Kind::Workload ? useOwnWorkload_ : useSkeleton_;
    choice->setChecked(true);
    show();
    QLineEdit* firstInput = kind == Kind::Skeleton ? name_ : fileInput();
    firstInput->setFocus();
}

void ProjectForm::setKind(Kind kind) {
    kind_ = kind;
    const bool isScript = kind == Kind::Script;
    const bool isFineTune = kind == Kind::FineTune;
    const QString codeTitle = isScript ? tr("My torchrun script") : tr("My Python model");
    title_->setText(isFineTune ? tr("Fine-tune a model") : codeTitle);
    explanation_->setText(explanationText());
    useSkeleton_->setVisible(!isScript && !isFineTune);
    useOwnWorkload_->setVisible(!isScript && !isFineTune);
    showInputRow(inputs_, workloadFile_, kind == Kind::Workload);
    showInputRow(inputs_, factory_, kind == Kind::Workload);
    showInputRow(inputs_, scriptFile_, isScript);
    showInputRow(inputs_, arguments_, isScript);
    showInputRow(inputs_, folder_, kind == Kind::Skeleton || isFineTune);
    showInputRow(inputs_, model_, isFineTune);
    showInputRow(inputs_, dataFile_, isFineTune);
    previewButton_->setVisible(isFineTune);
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
    case Kind::FineTune:
        return tr("The model is a name on the Hugging Face Hub, or a folder. The data is a JSONL, JSON, CSV or Parquet "
                  "file of chats, prompts and completions, Alpaca instructions, plain text, or texts with labels. "
                  "Paceline trains a LoRA adapter, and holds some records out for validation.");
    }
    return {};
}

QLineEdit* ProjectForm::fileInput() const {
    if (kind_ == Kind::FineTune) {
        return dataFile_;
    }
    return kind_ == Kind::Script ? scriptFile_ : workloadFile_;
}

bool ProjectForm::lacksFile() const {
    return kind_ != Kind::Skeleton && fileInput()->text().trimmed().isEmpty();
}

QString ProjectForm::suggestedName() const {
    // This matches anything but letters, digits, dots, dashes and underscores, such as the space in "my data".
    static const QRegularExpression notAllowedInName(R"([^\w.-]+)", QRegularExpression::UseUnicodePropertiesOption);
    if (kind_ == Kind::Skeleton) {
        return "my-model";
    }
    if (lacksFile()) {
        return {};
    }
    return QFileInfo(absolutePathIn(fileInput())).completeBaseName().replace(notAllowedInName, "-");
}

void ProjectForm::browse(QLineEdit* input) {
    const QString current = absolutePathIn(input);
    QString path;
    if (input == folder_ || input == model_) {
        path = QFileDialog::getExistingDirectory(this, tr("Choose a folder"), current);
    } else if (input == dataFile_) {
        path = QFileDialog::getOpenFileName(
            this, tr("Choose the data"), current,
            tr("Data files (*.jsonl *.ndjson *.json *.csv *.tsv *.parquet);;All files (*)"));
    } else {
        path = QFileDialog::getOpenFileName(this, tr("Choose a Python file"), current,
                                            tr("Python files (*.py);;All files (*)"));
    }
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
    if (lacksFile()) {
        // The user has made no mistake yet, so the text isn't red.
        showStatus(kind_ == Kind::FineTune ? tr("Choose the data first.") : tr("Choose the file first."),
                   /*isProblem=*/false);
        blockCreation(status_->text());
        return;
    }
    try {
        const Draft files = draft();
        checkUnwritten(files);
        const QFileInfo runFile(files.first().path);
        const QString folder = homeRelative(runFile.path());
        if (kind_ == Kind::FineTune) {
            showStatus(tr("Writes %1 in %2.").arg(runFile.fileName(), folder), /*isProblem=*/false);
            return;
        }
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
    blockCreation(isProblem ? text : QString());
}

void ProjectForm::blockCreation(const QString& reason) {
    setDisabledReason(previewButton_, reason);
    setDisabledReason(createButton_, reason);
}

QString ProjectForm::chosenModel() const {
    // This matches the address of a model's page, as it is copied from a browser.
    static const QRegularExpression pageAddress(R"(\Ahttps://(?:huggingface|hf)\.co/([\w.-]+(?:/[\w.-]+)?)/?\z)");
    const QString text = textOrPlaceholder(model_);
    if (const QRegularExpressionMatch page = pageAddress.match(text); page.hasMatch()) {
        return page.captured(1);
    }
    const QString folder = absolutePathIn(model_);
    return QFileInfo(folder).isDir() ? folder : text;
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
    case Kind::FineTune:
        return draftForFineTune(chosenModel(), absolutePathIn(dataFile_), absolutePathIn(folder_), name);
    }
    return {};
}

void ProjectForm::createFiles(void (ProjectForm::*signal)(const QString&)) {
    try {
        Q_EMIT(this->*signal)(writeDraft(draft()));
    } catch (const Failure& failure) {
        showStatus(wording(failure.reason()), /*isProblem=*/true);
        blockCreation({}); // The user may fix the cause outside the form, and then try again.
    }
}

void ProjectForm::keyPressEvent(QKeyEvent* event) {
    handleFormKey(event, this, createButton_, [this] { Q_EMIT dismissed(); });
}

} // namespace paceline
