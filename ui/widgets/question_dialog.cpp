#include "ui/widgets/question_dialog.h"

#include "ui/widgets/parts.h"

#include <QLineEdit>

namespace paceline {

QuestionDialog::QuestionDialog(QWidget* parent, const Question& question, const OnAnswer& onAnswer) : QDialog(parent) {
    const bool asksForSecret = question.secret;
    setObjectName("question");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(asksForSecret ? tr("Log in") : tr("Trust this host?"));
    setFixedWidth(600);

    auto* secretInput = new QLineEdit;
    secretInput->setObjectName("secret");
    secretInput->setAccessibleName(question.prompt);
    secretInput->setEchoMode(QLineEdit::Password);
    QPushButton* cancel = makeButton(tr("Cancel"), "decline");
    QPushButton* confirm = makeButton(asksForSecret ? tr("Log in") : tr("Trust"), "confirm", "accent");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 20, 20, 20);
    layout->setSpacing(12);
    layout->addWidget(makeLabel(question.target, "heading"));
    layout->addWidget(makePrompt(question));
    layout->addWidget(secretInput);
    layout->addWidget(makeAdvice(question));
    layout->addLayout(makeRow({}, {cancel, confirm}));
    secretInput->setVisible(asksForSecret);
    if (asksForSecret) {
        confirm->setDefault(true);
        secretInput->setFocus();
    } else {
        // A stray Enter must not trust an unknown key.
        cancel->setDefault(true);
        cancel->setFocus();
    }
    resize(width(), layout->heightForWidth(width()));

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(confirm, &QPushButton::clicked, this, &QDialog::accept);
    connect(this, &QDialog::finished, this, [onAnswer, asksForSecret, secretInput](int result) {
        if (result == Accepted) {
            onAnswer(asksForSecret ? secretInput->text() : QString("yes"));
        } else {
            onAnswer(std::nullopt);
        }
    });
    open();
}

QLabel* QuestionDialog::makePrompt(const Question& question) {
    // For a host key, ssh ends with "Are you sure you want to continue connecting?". The buttons replace that line.
    const QString text = question.secret ? question.prompt : question.prompt.section("Are you sure", 0, 0).trimmed();
    QLabel* prompt = makeLabel(text);
    prompt->setObjectName("prompt");
    prompt->setTextInteractionFlags(Qt::TextSelectableByMouse);
    prompt->setWordWrap(true);
    return prompt;
}

QLabel* QuestionDialog::makeAdvice(const Question& question) {
    QString text;
    if (!question.secret) {
        text = tr("Trust it only if the fingerprint is the one that the host's owner gave you.");
    } else if (question.again) {
        text = tr("That was refused. Try again.");
    } else {
        text = tr("It is kept in memory while it is needed, and never stored.");
    }
    QLabel* advice = makeLabel(text, "muted");
    setTone(advice, question.again ? "danger" : "");
    advice->setWordWrap(true);
    return advice;
}

} // namespace paceline
