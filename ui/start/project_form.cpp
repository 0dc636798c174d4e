#include "ui/start/project_form.h"

#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QComboBox>
#include <QFileDialog>
#include <QRadioButton>

namespace paceline {
namespace {

/// An empty input means what it shows in grey.
QString typedOrOffered(const QLineEdit* input) {
    return input->text().trimmed().isEmpty() ? input->placeholderText() : input->text().trimmed();
}

QString pathTypedIn(const QLineEdit* input) {
    const QString typed = typedOrOffered(input);
    return resolvePath(typed.startsWith("file://") ? QUrl(typed).toLocalFile() : typed, QDir::homePath());
}

} // namespace

ProjectForm::ProjectForm()
    : title_(makeLabel({}, "heading")), about_(makeParagraph({})),
      skeleton_(new QRadioButton(tr("Write a skeleton for me"))),
      existing_(new QRadioButton(tr("Use my workload file"))), fields_(new QGridLayout),
      workload_(makeLineInput("workloadFile", {})), factory_(new QComboBox), script_(makeLineInput("scriptFile", {})),
      arguments_(makeLineInput("scriptArguments", tr("What follows the script's name after torchrun"))),
      name_(makeLineInput("projectName", {})), folder_(makeLineInput("projectFolder", {})),
      verdict_(makeParagraph({}, "muted")),
      create_(makeButton(tr("Create and choose hosts"), "createProject", "accent")) {
    setObjectName("projectForm");
    about_->setObjectName("projectAbout");
    skeleton_->setObjectName("useSkeleton");
    existing_->setObjectName("useOwnWorkload");
    factory_->setObjectName("workloadFactory");
    factory_->setEditable(true);
    factory_->setInsertPolicy(QComboBox::NoInsert);
    verdict_->setObjectName("projectVerdict");
    const auto browser = [this](QLineEdit* input) {
        QPushButton* button = makeButton(tr("Browse…"), "browse");
        connect(button, &QPushButton::clicked, this, [this, input] { browse(input); });
        return button;
    };
    addInputRow(fields_, tr("Workload file"), workload_, browser(workload_));
    addInputRow(fields_, tr("Class or function"), factory_);
    addInputRow(fields_, tr("Script"), script_, browser(script_));
    addInputRow(fields_, tr("Arguments"), arguments_);
    addInputRow(fields_, tr("Name of the run"), name_);
    addInputRow(fields_, tr("Folder"), folder_, browser(folder_));
    QPushButton* cancel = makeButton(tr("Cancel"), "cancelProject");
    auto* foot = new QHBoxLayout;
    foot->addWidget(verdict_, 1);
    foot->addWidget(cancel);
    foot->addWidget(create_);
    QHBoxLayout* choices = makeRow({skeleton_, existing_});
    choices->setSpacing(24);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(12);
    layout->addWidget(title_);
    layout->addLayout(choices);
    layout->addWidget(about_);
    layout->addLayout(fields_);
    layout->addLayout(foot);

    connect(skeleton_, &QRadioButton::clicked, this, [this] { setKind(Kind::Skeleton); });
    connect(existing_, &QRadioButton::clicked, this, [this] { setKind(Kind::Workload); });
    connect(workload_, &QLineEdit::textChanged, this, &ProjectForm::readSource);
    connect(factory_, &QComboBox::editTextChanged, this, &ProjectForm::refresh);
    for (const QLineEdit* input : {workload_, script_, arguments_, name_, folder_}) {
        connect(input, &QLineEdit::textChanged, this, &ProjectForm::refresh);
    }
    connect(cancel, &QPushButton::clicked, this, &ProjectForm::dismissed);
    connect(create_, &QPushButton::clicked, this, &ProjectForm::create);
    hide();
}

void ProjectForm::open(Kind kind, const QString& source) {
    if (!source.isEmpty()) {
        (kind == Kind::Script ? script_ : workload_)->setText(homeRelative(source));
    }
    (kind == Kind::Workload ? existing_ : skeleton_)->setChecked(true);
    setKind(kind);
    show();
    (kind == Kind::Skeleton ? name_ : (kind == Kind::Script ? script_ : workload_))->setFocus();
}

void ProjectForm::setKind(Kind kind) {
    kind_ = kind;
    const bool script = kind == Kind::Script;
    title_->setText(script ? tr("My torchrun script") : tr("My Python model"));
    about_->setText(
        script ? tr("Your script runs unchanged, once on each device; Paceline launches, restarts and "
                    "watches it. A script keeps its own averaging, so fast ranks still wait for slow ones. "
                    "To have the work shared by speed, use My Python model.")
        : kind == Kind::Skeleton
            ? tr("The skeleton is a Python class with a model, a dataset and a loss. It trains as it is, on "
                 "made-up data, so you can try your hosts first and then put in your own code.")
            : tr("Paceline calls the class or function with a dict of settings, and needs an object with "
                 "the methods model(), dataset(split) and loss(model, batch). Your file isn't changed."));
    skeleton_->setVisible(!script);
    existing_->setVisible(!script);
    showInputRow(fields_, workload_, kind == Kind::Workload);
    showInputRow(fields_, factory_, kind == Kind::Workload);
    showInputRow(fields_, script_, script);
    showInputRow(fields_, arguments_, script);
    showInputRow(fields_, folder_, kind == Kind::Skeleton);
    refresh();
}

void ProjectForm::browse(QLineEdit* input) {
    const QString path = input == folder_
                             ? QFileDialog::getExistingDirectory(this, tr("Choose a folder"), pathTypedIn(input))
                             : QFileDialog::getOpenFileName(this, tr("Choose a Python file"), pathTypedIn(input),
                                                            tr("Python files (*.py);;All files (*)"));
    if (!path.isEmpty()) {
        input->setText(homeRelative(path));
    }
}

void ProjectForm::readSource() {
    factory_->clear();
    factory_->addItems(outlineOfPython(pathTypedIn(workload_)).factories);
}

Draft ProjectForm::draft() const {
    const QString name = typedOrOffered(name_);
    return kind_ == Kind::Skeleton ? draftSkeleton(pathTypedIn(folder_), name)
           : kind_ == Kind::Script ? draftForScript(pathTypedIn(script_), arguments_->text(), name)
                                   : draftForWorkload(pathTypedIn(workload_), factory_->currentText().trimmed(), name);
}

void ProjectForm::refresh() {
    static const QRegularExpression foreign(R"([^\w.-]+)", QRegularExpression::UseUnicodePropertiesOption);
    const QLineEdit* source = kind_ == Kind::Script ? script_ : workload_;
    const bool lacksSource = kind_ != Kind::Skeleton && source->text().trimmed().isEmpty();
    name_->setPlaceholderText(kind_ == Kind::Skeleton ? "my-model"
                              : lacksSource           ? QString()
                                            : QFileInfo(pathTypedIn(source)).completeBaseName().replace(foreign, "-"));
    folder_->setPlaceholderText("~/paceline-projects/" + typedOrOffered(name_));
    if (lacksSource) {
        showVerdict(tr("Choose the file first."), false);
        setBlocked(create_, verdict_->text());
        return;
    }
    try {
        const Draft files = draft();
        checkUnwritten(files);
        const QFileInfo runFile(files.first().first);
        const QString folder = homeRelative(runFile.path());
        showVerdict(
            files.size() == 1
                ? tr("Writes %1 in %2. The code in that folder is copied to each host.").arg(runFile.fileName(), folder)
                : tr("Writes %1 and %2 in %3. The code in that folder is copied to each host.")
                      .arg(runFile.fileName(), QFileInfo(files.last().first).fileName(), folder),
            false);
    } catch (const Failure& failure) {
        showVerdict(wording(failure.reason()), true);
    }
}

void ProjectForm::showVerdict(const QString& text, bool isProblem) {
    verdict_->setText(text);
    setTone(verdict_, isProblem ? "danger" : "");
    setBlocked(create_, isProblem ? text : QString());
}

void ProjectForm::create() {
    try {
        Q_EMIT created(writeDraft(draft()));
    } catch (const Failure& failure) {
        showVerdict(wording(failure.reason()), true);
        create_->setEnabled(true); // The cause may be mended outside the form.
    }
}

void ProjectForm::keyPressEvent(QKeyEvent* event) {
    takeFormKey(event, this, create_, [this] { Q_EMIT dismissed(); });
}

} // namespace paceline
