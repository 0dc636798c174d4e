#include "ui/editor/form/policy_cards.h"

#include "core/runfile/yaml/yaml_edit.h"
#include "core/support/files.h"
#include "ui/editor/form/field_row.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace paceline {
namespace {

constexpr int policyPictureHeight = 44;

/// In a rank's line of a picture, each letter is a unit of time: b begins a batch and - continues it, a is averaging,
/// and a space is waiting. ^ is averaging in the background, below the batches.
struct PolicyPicture {
    QStringList ranks;
    QString background;
};

class PolicyCard : public QAbstractButton {
public:
    PolicyCard(const Theme& theme, const QString& title, const QString& gist, PolicyPicture picture)
        : theme_(theme), picture_(std::move(picture)) {
        setText(title);
        setAccessibleDescription(gist);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        QLabel* words = makeFormNote();
        words->setText(gist);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(14, 34, 8, policyPictureHeight + 18);
        layout->addWidget(words, 1, Qt::AlignTop);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme_.colour(isChecked() || hasFocus() ? "accent"
                                          : underMouse()            ? "faint"
                                                                    : "border"),
                            hasFocus() ? 2 : 1));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 8, 8);
        QFont bold = font();
        bold.setPixelSize(14);
        bold.setWeight(QFont::DemiBold);
        painter.setFont(bold);
        painter.setPen(theme_.colour(isChecked() ? "accent" : "text"));
        painter.drawText(QRect(14, 10, width() - 24, 22), Qt::AlignVCenter, text());
        painter.drawText(QRect(14, 10, width() - 28, 22), Qt::AlignVCenter | Qt::AlignRight, isChecked() ? "✓" : "");
        painter.setPen(Qt::NoPen);
        for (int rank = 0; rank < picture_.ranks.size(); ++rank) {
            const double top = height() - 8 - policyPictureHeight + rank * policyPictureHeight / 2.0;
            paintLine(painter, picture_.ranks[rank], rankColour(rank), top, 12);
            paintLine(painter, picture_.background, {}, top + 14, 4);
        }
    }

private:
    void paintLine(QPainter& painter, const QString& line, const QString& colour, double top, double thickness) const {
        const double unit = (width() - 27.0) / static_cast<double>(picture_.ranks.first().size());
        for (int start = 0; start < line.size(); ++start) {
            int length = 1;
            while (start + length < line.size() && line[start + length] == '-') {
                ++length;
            }
            if (line[start] != ' ' && line[start] != '-') {
                painter.setBrush(theme_.colour(line[start] == 'b' ? colour : "muted"));
                painter.drawRoundedRect(QRectF(14 + start * unit, top, length * unit - 1, thickness), 1.5, 1.5);
            }
        }
    }

    const Theme& theme_;
    PolicyPicture picture_;
};

} // namespace

PolicyCards::PolicyCards(RunDocument& document, const Theme& theme)
    : document_(document), cards_(new OneOfInput("clear")), problem_(makeFormNote("ddp.policy.help")) {
    cards_->setObjectName("ddp.policy");
    cards_->setAccessibleName(tr("Policy"));
    cards_->add("sync", new PolicyCard(theme, tr("Sync"), tr("Gradients, every step. Same result as one device."),
                                       {{QString("b-    a").repeated(4), QString("b-----a").repeated(4)}, {}}));
    cards_->add("cadence",
                new PolicyCard(theme, tr("Cadence"), tr("Weights, once per window. Fast ranks do more batches."),
                               {{QString("b-b-b-b-b-b-a").repeated(2), QString("b-----b-----a").repeated(2)}, {}}));
    cards_->add("async", new PolicyCard(theme, tr("Async"), tr("Weights, in the background. Best on slow links."),
                                        {{QString("b-").repeated(12), QString("b-----").repeated(4)},
                                         QString("      ^-    ").repeated(2)}));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(cards_);
    layout->addWidget(problem_);
    connect(cards_, &OneOfInput::chosen, this, &PolicyCards::choose);
}

void PolicyCards::refresh() {
    const std::optional<Problem> problem = document_.problemAt("ddp.policy");
    cards_->display(problem && !problem->warning ? QString()
                                                 : valueAt(document_.config().settings, "ddp.policy").toString());
    showProblem(problem, {}, problem_, cards_);
    problem_->setVisible(problem.has_value());
}

/// A ddp.mode that names a policy would contradict the card, so it follows.
void PolicyCards::choose(const QString& policy) {
    const QString mode = valueAt(document_.config().settings, "ddp.mode").toString();
    document_.edit([&](const QString& text) {
        QString edited = withValue(text, {"ddp", "policy"}, YamlNode::scalar(policy));
        if (mode.isEmpty() || mode.startsWith("solo")) {
            return edited;
        }
        return mode == "sync"
                   ? withoutValue(edited, {"ddp", "mode"})
                   : withValue(edited, {"ddp", "mode"}, YamlNode::scalar(mode.section('-', 0, 0) + "-" + policy));
    });
}

} // namespace paceline
