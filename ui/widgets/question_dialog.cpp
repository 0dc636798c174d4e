#include "ui/widgets/question_dialog.h"

#include "ui/widgets/parts.h"

#include <QLineEdit>

namespace paceline {

QuestionDialog::QuestionDialog(QWidget* parent, const Question& question, const OnAnswer& onAnswer) : QDialog(parent) {
    setObjectName("question");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(question.secret ? tr("Log in") : tr("Trust this host?"));
    setFixedWidth(600);
    // The buttons stand for ssh's own last line.
    QLabel* prompt =
        makeLabel(question.secret ? question.prompt : question.prompt.section("Are you sure", 0, 0).trimmed());
    prompt->setObjectName("prompt");
    prompt->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QLabel* note =
        makeLabel(!question.secret ? tr("Trust it only if the fingerprint is the one that the host's owner gave you.")
                  : question.again ? tr("That was refused. Try again.")
                                   : tr("It is kept in memory while it is needed, and never stored."),
                  "muted");
    setTone(note, question.again ? "danger" : "");
    auto* secret = new QLineEdit;
    secret->setObjectName("secret");
    secret->setAccessibleName(question.prompt);
    secret->setEchoMode(QLineEdit::Password);
    QPushButton* cancel = makeButton(tr("Cancel"), "decline");
    QPushButton* confirm = makeButton(question.secret ? tr("Log in") : tr("Trust"), "confirm", "accent");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 20, 20, 20);
    layout->setSpacing(12);
    layout->addWidget(makeLabel(question.target, "heading"));
    for (QLabel* label : {prompt, note}) {
        label->setWordWrap(true);
        layout->addWidget(label);
    }
    layout->insertWidget(2, secret);
    layout->addLayout(makeRow({}, {cancel, confirm}));
    secret->setVisible(question.secret);
    (question.secret ? confirm : cancel)->setDefault(true);
    (question.secret ? static_cast<QWidget*>(secret) : cancel)->setFocus();
    resize(width(), layout->heightForWidth(width()));

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(confirm, &QPushButton::clicked, this, &QDialog::accept);
    connect(this, &QDialog::finished, this, [=](int result) {
        onAnswer(result == Accepted ? std::optional<QString>(question.secret ? secret->text() : "yes") : std::nullopt);
    });
    open();
}

} // namespace paceline
