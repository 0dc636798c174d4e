<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Axis</name>
    <message>
        <source>by step</source>
        <translation>横轴：步数</translation>
    </message>
    <message>
        <source>by time</source>
        <translation>横轴：时间</translation>
    </message>
    <message>
        <source>by samples</source>
        <translation>横轴：样本数</translation>
    </message>
</context>
<context>
    <name>Guard</name>
    <message>
        <source>Under the threshold: local steps may grow</source>
        <translation>低于阈值：本地步数可以增加</translation>
    </message>
    <message>
        <source>Over the threshold: local steps are held</source>
        <translation>超过阈值：本地步数保持不变</translation>
    </message>
    <message>
        <source>Over twice the threshold: local steps are halved</source>
        <translation>超过阈值的两倍：本地步数减半</translation>
    </message>
    <message>
        <source>Over twice the threshold, but local steps are pinned</source>
        <translation>超过阈值的两倍，但本地步数已固定</translation>
    </message>
</context>
<context>
    <name>Mark</name>
    <message>
        <source>checkpoint</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>settings changed</source>
        <translation>设置已更改</translation>
    </message>
    <message>
        <source>rank lost</source>
        <translation>rank 失联</translation>
    </message>
    <message>
        <source>not finite</source>
        <translation>非有限值</translation>
    </message>
</context>
<context>
    <name>Span</name>
    <message>
        <source>data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>forward</source>
        <translation>前向</translation>
    </message>
    <message>
        <source>backward</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>optimiser</source>
        <translation>优化器</translation>
    </message>
    <message>
        <source>wait</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>transfer</source>
        <translation>传输</translation>
    </message>
    <message>
        <source>evaluation</source>
        <translation>评估</translation>
    </message>
    <message>
        <source>checkpoint</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>bubble</source>
        <translation>气泡</translation>
    </message>
</context>
<context>
    <name>State</name>
    <message>
        <source>starting</source>
        <translation>启动中</translation>
    </message>
    <message>
        <source>running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>training</source>
        <translation>训练中</translation>
    </message>
    <message>
        <source>evaluating</source>
        <translation>评估中</translation>
    </message>
    <message>
        <source>saving</source>
        <translation>保存中</translation>
    </message>
    <message>
        <source>stopping</source>
        <translation>停止中</translation>
    </message>
    <message>
        <source>finished</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>late</source>
        <translation>迟到</translation>
    </message>
    <message>
        <source>stuck</source>
        <translation>卡住</translation>
    </message>
    <message>
        <source>lost</source>
        <translation>失联</translation>
    </message>
    <message>
        <source>joining</source>
        <translation>加入中</translation>
    </message>
    <message>
        <source>queued</source>
        <translation>排队中</translation>
    </message>
</context>
<context>
    <name>Topic</name>
    <message>
        <source>login</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>pytorch</source>
        <translation>PyTorch</translation>
    </message>
    <message>
        <source>packages</source>
        <translation>软件包</translation>
    </message>
    <message>
        <source>devices</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>disk</source>
        <translation>磁盘</translation>
    </message>
    <message>
        <source>data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>clock</source>
        <translation>时钟</translation>
    </message>
    <message>
        <source>network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>workload</source>
        <translation>工作负载</translation>
    </message>
    <message>
        <source>ok</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
</context>
<context>
    <name>Units</name>
    <message>
        <source>%1%</source>
        <translation>%1%</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>%1 min %2 s</source>
        <translation>%1 分 %2 秒</translation>
    </message>
    <message>
        <source>%1 h %2 min</source>
        <translation>%1 小时 %2 分</translation>
    </message>
    <message>
        <source>%1 min</source>
        <translation>%1 分</translation>
    </message>
    <message>
        <source>%1 h</source>
        <translation>%1 小时</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 毫秒</translation>
    </message>
</context>
<context>
    <name>admitted</name>
    <message>
        <source>Rank %1 on %2 joins the others</source>
        <translation>%2 上的 rank %1 加入训练</translation>
    </message>
</context>
<context>
    <name>agent_lost</name>
    <message>
        <source>Paceline&apos;s agent ended on its host, and the rank with it, as by a restart.</source>
        <translation>Paceline 的代理已在其主机上退出，该 rank 也随之退出，可能是主机重启所致。</translation>
    </message>
</context>
<context>
    <name>alias_cycle</name>
    <message>
        <source>This alias stands inside its own anchor. Remove it.</source>
        <translation>此别名位于它自己的锚点之内。请将其删除。</translation>
    </message>
</context>
<context>
    <name>allowed</name>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
    <message>
        <source>a whole number %1</source>
        <translation>整数（%1）</translation>
    </message>
    <message>
        <source>a number %1</source>
        <translation>数值（%1）</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>true 或 false</translation>
    </message>
    <message>
        <source>one of %1</source>
        <translation>%1 之一</translation>
    </message>
    <message>
        <source>text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>a path</source>
        <translation>路径</translation>
    </message>
    <message>
        <source>a list of %1 numbers %2</source>
        <translation>含 %1 个数值的列表（每项%2）</translation>
    </message>
    <message>
        <source>a list of numbers %1</source>
        <translation>数值列表（每项%1）</translation>
    </message>
    <message>
        <source>a whole number %1, or a list of up to %2</source>
        <translation>整数（%1），或最多含 %2 项的列表</translation>
    </message>
    <message>
        <source>a mapping of variable names to values</source>
        <translation>变量名到值的映射</translation>
    </message>
    <message>
        <source>a mapping</source>
        <translation>映射</translation>
    </message>
    <message>
        <source>a list of 1 to %1 entries</source>
        <translation>含 1 至 %1 项的列表</translation>
    </message>
    <message>
        <source>a list</source>
        <translation>列表</translation>
    </message>
    <message>
        <source>%1, or %2</source>
        <translation>%1，或 %2</translation>
    </message>
</context>
<context>
    <name>ambiguous_list</name>
    <message>
        <source>&apos;%1&apos; could be one number or several. Put ; between numbers.</source>
        <translation>“%1”可能是一个数值，也可能是多个。请用 ; 分隔各数值。</translation>
    </message>
</context>
<context>
    <name>ambiguous_number</name>
    <message>
        <source>&apos;%1&apos; could be %2 or %3. Write the one that you mean.</source>
        <translation>“%1”可能是 %2，也可能是 %3。请按本意写明。</translation>
    </message>
</context>
<context>
    <name>anchor_order</name>
    <message>
        <source>Must not be above max_anchor, which is %1.</source>
        <translation>不得大于 max_anchor（%1）。</translation>
    </message>
</context>
<context>
    <name>anchor_pinned</name>
    <message>
        <source>Divergence reached %1 at step %2, over twice its threshold, but the local steps are pinned at %3. Lower ddp.anchor, or training.lr.</source>
        <translation>偏离度在第 %2 步达到 %1，超过阈值的两倍，但本地步数已固定为 %3。请调低 ddp.anchor 或 training.lr。</translation>
    </message>
</context>
<context>
    <name>answers_changed</name>
    <message>
        <source>The chat template leaves out a part of an answer, such as its reasoning or a tool call, in %1 of %2 records. The first is %3. To train on that part, set workload.fine_tune.chat_template.</source>
        <translation>在 %2 条记录中的 %1 条里，对话模板略去了回答的一部分，例如推理过程或工具调用。第一条是 %3。如需训练这部分内容，请设置 workload.fine_tune.chat_template。</translation>
    </message>
</context>
<context>
    <name>artifact_damaged</name>
    <message>
        <source>%1 is damaged or missing.</source>
        <translation>%1 已损坏或缺失。</translation>
    </message>
    <message>
        <source>A tensor lies outside its file.</source>
        <translation>有张量超出了所在文件的范围。</translation>
    </message>
</context>
<context>
    <name>asking_hub</name>
    <message>
        <source>Asking the Hugging Face Hub for %1</source>
        <translation>正在向 Hugging Face Hub 查询 %1</translation>
    </message>
</context>
<context>
    <name>bad_address</name>
    <message>
        <source>It cannot listen on %1. Set the host&apos;s address to one of its own.</source>
        <translation>无法在 %1 上监听。请将主机的 address 设为它自己的地址。</translation>
    </message>
    <message>
        <source>Must be one numeric IP address of that host, not &apos;%1&apos;. Names resolve differently from host to host.</source>
        <translation>必须是该主机的一个数字形式的 IP 地址，而不是“%1”。主机名在不同主机上的解析结果不同。</translation>
    </message>
    <message>
        <source>Cannot listen on %1: %2. Set the host&apos;s address to one of its own.</source>
        <translation>无法在 %1 上监听：%2。请将主机的 address 设为它自己的地址。</translation>
    </message>
</context>
<context>
    <name>bad_axis</name>
    <message>
        <source>--by takes step, time or samples, not &apos;%1&apos;.</source>
        <translation>--by 应为 step、time 或 samples，而不是“%1”。</translation>
    </message>
    <message>
        <source>A timeline&apos;s axis is always time. Leave out --by and --log.</source>
        <translation>时间线以时间为轴。请去掉 --by 和 --log。</translation>
    </message>
</context>
<context>
    <name>bad_chain</name>
    <message>
        <source>The loss depends on %1 by another way than the model&apos;s output, but another rank may hold that. Hand such a term on with the children&apos;s outputs, or use weight_decay.</source>
        <translation>损失绕过模型输出而依赖于 %1，但它可能在另一个 rank 上。请将此类项随子模块的输出一起传递，或使用 weight_decay。</translation>
    </message>
    <message>
        <source>The workload changes a weight or its hooks after it has called the model, but another stage holds that weight and doesn&apos;t run that code. Make the change before the call.</source>
        <translation>工作负载在调用模型之后修改了某个权重或其钩子，但该权重位于另一个阶段，而那个阶段不会运行这段代码。请在调用之前进行修改。</translation>
    </message>
    <message>
        <source>In a pipeline, loss() can&apos;t call backward(). Return the sum of your losses.</source>
        <translation>在流水线中，loss() 不能调用 backward()。请返回各项损失之和。</translation>
    </message>
    <message>
        <source>It calls the model with another input than evaluate() does.</source>
        <translation>它调用模型时使用的输入与 evaluate() 不同。</translation>
    </message>
    <message>
        <source>A model-parallel workload must call its model exactly once in loss() and evaluate(), as model(inputs).</source>
        <translation>模型并行的工作负载必须在 loss() 和 evaluate() 中以 model(inputs) 的形式恰好调用模型一次。</translation>
    </message>
    <message>
        <source>For model parallelism, model() must return an nn.Sequential with no forward() of its own, not a %1.</source>
        <translation>要使用模型并行，model() 必须返回没有自定义 forward() 的 nn.Sequential，而不是 %1。</translation>
    </message>
</context>
<context>
    <name>bad_chat_template</name>
    <message>
        <source>The chat template doesn&apos;t write the assistant&apos;s answer. Set workload.fine_tune.chat_template.</source>
        <translation>对话模板不会输出助手的回答。请设置 workload.fine_tune.chat_template。</translation>
    </message>
    <message>
        <source>The chat template fails on a plain chat: %1. Set workload.fine_tune.chat_template.</source>
        <translation>对话模板处理普通对话时出错：%1。请设置 workload.fine_tune.chat_template。</translation>
    </message>
</context>
<context>
    <name>bad_checkpoint</name>
    <message>
        <source>--checkpoint takes best, last or a step, not &apos;%1&apos;.</source>
        <translation>--checkpoint 的值应为 best、last 或步数，而不是“%1”。</translation>
    </message>
    <message>
        <source>--checkpoint chooses weights, so it goes with --as model or --as hf.</source>
        <translation>--checkpoint 用于选择权重，须与 --as model 或 --as hf 一起使用。</translation>
    </message>
</context>
<context>
    <name>bad_data</name>
    <message>
        <source>%1 is one JSON value of more than %2 MiB. Save it as JSONL, with a record on each line.</source>
        <translation>%1 是单个 JSON 值，且超过 %2 MiB。请另存为 JSONL，每行一条记录。</translation>
    </message>
    <message>
        <source>%1 can&apos;t be read: %2. Check that the file is whole, and of the kind that its name says.</source>
        <translation>无法读取 %1：%2。请检查文件是否完整，格式是否与文件名相符。</translation>
    </message>
</context>
<context>
    <name>bad_dataset</name>
    <message>
        <source>dataset(&apos;train&apos;) has no samples. Check where it looks for its files.</source>
        <translation>dataset(&apos;train&apos;) 没有样本。请检查它查找文件的位置。</translation>
    </message>
    <message>
        <source>training.batches_per_epoch can&apos;t cut an iterable dataset or a sampler short. Use training.steps, eval_every_steps and checkpoint_every_steps.</source>
        <translation>training.batches_per_epoch 无法截短可迭代式数据集或采样器。请使用 training.steps、eval_every_steps 和 checkpoint_every_steps。</translation>
    </message>
    <message>
        <source>dataset(&apos;%1&apos;) returned %2. It must return a dataset: with __len__ and __getitem__, or with __iter__.</source>
        <translation>dataset(&apos;%1&apos;) 返回了 %2。它必须返回数据集：带有 __len__ 和 __getitem__，或带有 __iter__。</translation>
    </message>
    <message>
        <source>dataset(&apos;validation&apos;) is iterable, and has over %1 samples. End it sooner, as with islice().</source>
        <translation>dataset(&apos;validation&apos;) 是可迭代式数据集，且样本超过 %1 个。请让它提前结束，例如使用 islice()。</translation>
    </message>
    <message>
        <source>The training data has no samples. Check the paths in dataset().</source>
        <translation>训练数据没有样本。请检查 dataset() 中的路径。</translation>
    </message>
</context>
<context>
    <name>bad_device</name>
    <message>
        <source>&apos;%1&apos; is not a device. Use cuda:N, cpu, cpu:N or cpu:N-M; or auto in place of the list.</source>
        <translation>“%1”不是设备。请使用 cuda:N、cpu、cpu:N 或 cpu:N-M，或用 auto 代替整个列表。</translation>
    </message>
</context>
<context>
    <name>bad_export</name>
    <message>
        <source>export() made the symbolic link %1, which leads to no file. Have it copy the files instead.</source>
        <translation>export() 创建的符号链接 %1 未指向任何文件。请让它改为复制文件。</translation>
    </message>
    <message>
        <source>export() wrote no file into the folder that it was given. Have it write there.</source>
        <translation>export() 没有向传给它的文件夹写入任何文件。请让它写入该文件夹。</translation>
    </message>
</context>
<context>
    <name>bad_factory</name>
    <message>
        <source>Must be module:attribute, such as my_model:Workload; not &apos;%1&apos;.</source>
        <translation>必须是 module:attribute 形式，如 my_model:Workload，而不是“%1”。</translation>
    </message>
</context>
<context>
    <name>bad_hash</name>
    <message>
        <source>Must be auto, or the 64 hexadecimal digits that &apos;paceline status --json&apos; gives; not &apos;%1&apos;.</source>
        <translation>必须是 auto 或“paceline status --json”给出的 64 位十六进制数字，而不是“%1”。</translation>
    </message>
</context>
<context>
    <name>bad_hostfile</name>
    <message>
        <source>%1:%2: &apos;%3&apos; is not a host with 1 to 1,000 slots. Write it as &apos;host slots=N&apos;, or give a flodl manifest.</source>
        <translation>%1:%2：“%3”不是具有 1 至 1,000 个槽位的主机。请写成“host slots=N”，或提供 flodl 清单。</translation>
    </message>
    <message>
        <source>%1 names no host. Give a hostfile or a flodl manifest.</source>
        <translation>%1 未指定任何主机。请提供 hostfile 或 flodl 清单。</translation>
    </message>
</context>
<context>
    <name>bad_labels</name>
    <message>
        <source>%1 has a number as its label, but %2 has a text. Use one kind of label in all records.</source>
        <translation>%1 的标签是数字，而 %2 的是文本。请在所有记录中使用同一种标签。</translation>
    </message>
    <message>
        <source>Every record has the label %1. Classification needs two classes; otherwise set task to causal_lm.</source>
        <translation>每条记录的标签都是 %1。分类至少需要两个类别；否则请将 task 设为 causal_lm。</translation>
    </message>
    <message>
        <source>%1: with this label there are more than %2 classes. Check workload.fine_tune.label_column.</source>
        <translation>%1：加上此标签后，类别超过 %2 个。请检查 workload.fine_tune.label_column。</translation>
    </message>
</context>
<context>
    <name>bad_loss</name>
    <message>
        <source>loss() must return the batch&apos;s mean as a tensor of one value, or that and a dict of numbers; not %1.</source>
        <translation>loss() 必须以单值张量返回批次均值，或返回该张量和一个数值字典，而不是 %1。</translation>
    </message>
    <message>
        <source>The loss doesn&apos;t depend on the model&apos;s parameters. Don&apos;t detach it, or call item().</source>
        <translation>损失不依赖于模型参数。请勿对其 detach 或调用 item()。</translation>
    </message>
</context>
<context>
    <name>bad_manifest</name>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
</context>
<context>
    <name>bad_merge</name>
    <message>
        <source>&lt;&lt; merges mappings only. Give it the alias of one.</source>
        <translation>&lt;&lt; 只能合并映射。请提供映射的别名。</translation>
    </message>
    <message>
        <source>--merge is for the adapter of workload.fine_tune. The export() of your own workload decides by itself what it writes, so leave --merge out.</source>
        <translation>--merge 用于 workload.fine_tune 的 Adapter。自定义工作负载的 export() 会自行决定写入什么，因此请去掉 --merge。</translation>
    </message>
    <message>
        <source>The run trained all weights, so there was no adapter to merge.</source>
        <translation>该任务训练的是全部权重，因此没有可合并的 Adapter。</translation>
    </message>
</context>
<context>
    <name>bad_metric</name>
    <message>
        <source>The metric %1 must be one number, not %2.</source>
        <translation>指标 %1 必须是单个数值，而不是 %2。</translation>
    </message>
    <message>
        <source>evaluate() must return a dict of numbers, not %1.</source>
        <translation>evaluate() 必须返回数值字典，而不是 %1。</translation>
    </message>
    <message>
        <source>evaluate_split() must return a dict of numbers, not %1.</source>
        <translation>evaluate_split() 必须返回由数字组成的 dict，而不是 %1。</translation>
    </message>
    <message>
        <source>The metric %1 must be one number. To score the whole split from values for each sample, add a method evaluate_split(outputs) to the workload.</source>
        <translation>指标 %1 必须是单个数字。若要根据每个样本的值对整个验证集评分，请为工作负载添加 evaluate_split(outputs) 方法。</translation>
    </message>
</context>
<context>
    <name>bad_mode</name>
    <message>
        <source>Must be solo-N, sync, or nccl- or cpu- before a policy (%2); not &apos;%1&apos;.</source>
        <translation>必须是 solo-N、sync，或带 nccl- 或 cpu- 前缀的策略（%2），而不是“%1”。</translation>
    </message>
</context>
<context>
    <name>bad_model</name>
    <message>
        <source>%1 doesn&apos;t support gradient checkpointing. Turn workload.fine_tune.gradient_checkpointing off.</source>
        <translation>%1 不支持梯度检查点。请关闭 workload.fine_tune.gradient_checkpointing。</translation>
    </message>
    <message>
        <source>%1 has no tokeniser. Save one into its folder with save_pretrained.</source>
        <translation>%1 没有分词器。请用 save_pretrained 将分词器保存到其文件夹中。</translation>
    </message>
    <message>
        <source>The tokeniser of %1 has no eos_token, so the model can&apos;t learn to stop. Save it with one.</source>
        <translation>%1 的分词器没有 eos_token，模型因此学不会停止。请添加后重新保存分词器。</translation>
    </message>
    <message>
        <source>The tokeniser of %1 has no pad_token, and no eos_token to stand in for it. Save it with one.</source>
        <translation>%1 的分词器没有 pad_token，也没有可代替它的 eos_token。请添加后重新保存分词器。</translation>
    </message>
    <message>
        <source>transformers %1 can&apos;t load %2. Check that its files are whole, and that this version knows it. %3</source>
        <translation>transformers %1 无法加载 %2。请检查其文件是否完整，以及此版本是否支持该模型。%3</translation>
    </message>
</context>
<context>
    <name>bad_module</name>
    <message>
        <source>%1 cannot be imported. Its name must be of letters, digits and underscores, and end in .py.</source>
        <translation>无法导入 %1。其名称只能由字母、数字和下划线组成，并以 .py 结尾。</translation>
    </message>
</context>
<context>
    <name>bad_option</name>
    <message>
        <source>%1 goes only with --as hf.</source>
        <translation>%1 只能与 --as hf 一起使用。</translation>
    </message>
</context>
<context>
    <name>bad_order</name>
    <message>
        <source>Cannot sort by &apos;%1&apos;. Give one of: %2.</source>
        <translation>无法按“%1”排序。请使用以下之一：%2。</translation>
    </message>
</context>
<context>
    <name>bad_override</name>
    <message>
        <source>Write KEY=VALUE, such as training.lr=0.01.</source>
        <translation>请写成 KEY=VALUE，如 training.lr=0.01。</translation>
    </message>
</context>
<context>
    <name>bad_placement</name>
    <message>
        <source>Must be auto, {device: D}, {split: [D, ...]} with two devices or more, or {stage: N} from 0, which may also have a device.</source>
        <translation>必须是 auto、{device: D}、含至少两个设备的 {split: [D, ...]}，或 {stage: N}（从 0 开始，可同时指定 device）。</translation>
    </message>
    <message>
        <source>A device is named twice. Name different ones.</source>
        <translation>有设备被指定了两次。请指定不同的设备。</translation>
    </message>
</context>
<context>
    <name>bad_record</name>
    <message>
        <source>%1: the chat template rewrites the turn before an answer once that answer follows, so there is no telling where the answer begins. Set workload.fine_tune.chat_template.</source>
        <translation>%1：一旦后面跟有回答，对话模板就会改写回答之前的那一轮，因此无法判断回答从何处开始。请设置 workload.fine_tune.chat_template。</translation>
    </message>
    <message>
        <source>%1: the chat template fails on this record: %2. Correct the record, or use another chat_template.</source>
        <translation>%1：对话模板处理这条记录时出错：%2。请更正该记录，或换用其他 chat_template。</translation>
    </message>
    <message>
        <source>Only one of %1 and %2 has a label. Give all files the same columns, or move one out of the folder.</source>
        <translation>%1 和 %2 中只有一条带标签。请让所有文件的列保持一致，或将其中一个文件移出文件夹。</translation>
    </message>
    <message>
        <source>%1 has no value for %2. Fill it in, or remove the record.</source>
        <translation>%1 缺少 %2 的值。请补上，或删除该记录。</translation>
    </message>
    <message>
        <source>%1: %2 must be a text, but is %3. Write it as a text.</source>
        <translation>%1：%2 必须是文本，实际却是 %3。请写成文本。</translation>
    </message>
    <message>
        <source>%1: %2 must be a list, but is %3. Write it as JSON.</source>
        <translation>%1：%2 必须是列表，实际却是 %3。请写成 JSON。</translation>
    </message>
    <message>
        <source>%1 has %2, which is half of a character. Remove it.</source>
        <translation>%1 含有 %2，这只是半个字符。请将其删除。</translation>
    </message>
    <message>
        <source>%1 has more than %2 messages. Divide it into several records.</source>
        <translation>%1 的消息超过 %2 条。请将其拆分为多条记录。</translation>
    </message>
    <message>
        <source>%1: %2 must be a message with a role, but is %3. Write it as {&quot;role&quot;: &quot;user&quot;, &quot;content&quot;: &quot;Hi&quot;}.</source>
        <translation>%1：%2 必须是带角色的消息，实际却是 %3。请写成 {&quot;role&quot;: &quot;user&quot;, &quot;content&quot;: &quot;Hi&quot;} 的形式。</translation>
    </message>
    <message>
        <source>%1: %2 has the unknown role %3. Use system, user, assistant or tool.</source>
        <translation>%1：%2 的角色 %3 无法识别。请使用 system、user、assistant 或 tool。</translation>
    </message>
    <message>
        <source>%1: %2 has no content. Fill it in, or remove the message.</source>
        <translation>%1：%2 没有内容。请补上，或删除该消息。</translation>
    </message>
    <message>
        <source>%1: %2 has a part that is no text. Only text can be trained.</source>
        <translation>%1：%2 含有非文本的部分。只有文本可用于训练。</translation>
    </message>
    <message>
        <source>%1 has no answer of the assistant to train on. Add one after the user&apos;s turn, or remove the record.</source>
        <translation>%1 没有可供训练的助手回答。请在用户发言之后添加回答，或删除该记录。</translation>
    </message>
    <message>
        <source>%1: %2 must be one class, as a text or a whole number, but is %3. Correct or remove the record.</source>
        <translation>%1：%2 必须是单个类别（文本或整数），实际却是 %3。请更正或删除该记录。</translation>
    </message>
    <message>
        <source>%1: history must list pairs of a question and its answer, but has %2. Correct it.</source>
        <translation>%1：history 必须列出成对的问题和回答，却含有 %2。请更正。</translation>
    </message>
    <message>
        <source>%1 is nested more than %2 levels deep. Flatten it.</source>
        <translation>%1 的嵌套超过 %2 层。请将其展平。</translation>
    </message>
    <message>
        <source>%1 is not valid JSON (%2). Correct or remove that record.</source>
        <translation>%1 不是有效的 JSON（%2）。请更正或删除该记录。</translation>
    </message>
    <message>
        <source>%1 is longer than %2 MiB. Divide it into several records.</source>
        <translation>%1 的长度超过 %2 MiB。请将其拆分为多条记录。</translation>
    </message>
    <message>
        <source>%1 is not a JSON object. Write each record as one, such as {&quot;text&quot;: &quot;Hi&quot;}.</source>
        <translation>%1 不是 JSON 对象。请将每条记录写成一个对象，例如 {&quot;text&quot;: &quot;Hi&quot;}。</translation>
    </message>
    <message>
        <source>%1 has %2 cells, but the header has %3. The first line must name the columns, and a cell that holds the delimiter or a line break must be in quotes.</source>
        <translation>%1 有 %2 个单元格，而表头有 %3 个。第一行必须是列名，含有分隔符或换行的单元格必须加引号。</translation>
    </message>
    <message>
        <source>%1 is not UTF-8 text, or has a NUL byte. Save the file as UTF-8; in Excel, that is CSV UTF-8.</source>
        <translation>%1 不是 UTF-8 文本，或含有 NUL 字节。请将文件另存为 UTF-8；在 Excel 中即 CSV UTF-8。</translation>
    </message>
    <message>
        <source>%1 is not valid CSV (%2). Put the whole cell in quotes, and double each quote inside it.</source>
        <translation>%1 不是有效的 CSV（%2）。请给整个单元格加上引号，并将其中的每个引号写成两个。</translation>
    </message>
    <message>
        <source>%1 has two columns named %2. Rename one of them.</source>
        <translation>%1 中有两列都名为 %2。请重命名其中一列。</translation>
    </message>
</context>
<context>
    <name>bad_requirement</name>
    <message>
        <source>Must be a package&apos;s name, perhaps with versions, such as timm&gt;=1.0; not &apos;%1&apos;.</source>
        <translation>必须是软件包名称，可带版本，如 timm&gt;=1.0，而不是“%1”。</translation>
    </message>
</context>
<context>
    <name>bad_run_name</name>
    <message>
        <source>The name also names files. Use up to 64 letters, digits, dots, dashes and underscores, and begin with a letter or digit.</source>
        <translation>此名称也用作文件名。请使用字母、数字、点、连字符和下划线，最多 64 个字符，并以字母或数字开头。</translation>
    </message>
</context>
<context>
    <name>bad_sampler</name>
    <message>
        <source>batch_sampler() decides the batches, so training.global_batch_size can&apos;t apply. Remove that.</source>
        <translation>批次由 batch_sampler() 决定，因此 training.global_batch_size 无法生效。请删除该设置。</translation>
    </message>
    <message>
        <source>A divided model needs micro-batches of a fixed size, so it can&apos;t use batch_sampler(). Use sampler().</source>
        <translation>划分后的模型需要固定大小的微批次，因此不能使用 batch_sampler()。请使用 sampler()。</translation>
    </message>
    <message>
        <source>%1() needs a map-style dataset(&apos;train&apos;), and must be the workload&apos;s only sampler. Remove it.</source>
        <translation>%1() 需要映射式的 dataset(&apos;train&apos;)，且必须是工作负载唯一的采样器。请删除该方法。</translation>
    </message>
    <message>
        <source>%1() must return an iterable, not %2.</source>
        <translation>%1() 必须返回可迭代对象，而不是 %2。</translation>
    </message>
    <message>
        <source>%1() gave %2. A sampler gives indices below %3, and a batch sampler lists of them.</source>
        <translation>%1() 给出了 %2。采样器应给出小于 %3 的索引，批采样器应给出此类索引的列表。</translation>
    </message>
</context>
<context>
    <name>bad_signature</name>
    <message>
        <source>Data from another rank lacks the run&apos;s signature, and was not used. Someone on the network may have changed it. Set cluster.network to private.</source>
        <translation>来自另一个 rank 的数据缺少本任务的签名，因此未被使用。网络上可能有人改动了它。请将 cluster.network 设为 private。</translation>
    </message>
</context>
<context>
    <name>bad_ssh</name>
    <message>
        <source>&apos;%1&apos; is not an SSH host. Use an alias or user@host:port, and put other options in your SSH configuration.</source>
        <translation>“%1”不是 SSH 主机。请使用别名或 user@host:port，其他选项请写入 SSH 配置。</translation>
    </message>
</context>
<context>
    <name>bad_steps</name>
    <message>
        <source>&apos;%1&apos; is not a range of steps. Give the first and the last, such as 100-200; either may be left out.</source>
        <translation>“%1”不是步数范围。请给出起始步和结束步，如 100-200；可省略其中任意一个。</translation>
    </message>
    <message>
        <source>%1 has recorded nothing in those steps. Choose steps that it has taken.</source>
        <translation>%1 在这些步中没有任何记录。请选择它已执行过的步。</translation>
    </message>
    <message>
        <source>A range of steps doesn&apos;t apply to the model. Choose its step with --checkpoint.</source>
        <translation>步数范围不适用于模型。请用 --checkpoint 选择步数。</translation>
    </message>
</context>
<context>
    <name>bad_sweep</name>
    <message>
        <source>A bracket or a quote among the values is not closed.</source>
        <translation>值中有括号或引号未闭合。</translation>
    </message>
    <message>
        <source>Name a setting to vary and its values, such as training.lr=0.1,0.01.</source>
        <translation>请指定要扫描的设置及其取值，如 training.lr=0.1,0.01。</translation>
    </message>
    <message>
        <source>%1 is given twice. Give all its values in one place.</source>
        <translation>%1 被指定了两次。请将其所有取值写在一处。</translation>
    </message>
    <message>
        <source>Write KEY=A,B,C, such as training.lr=0.1,0.01.</source>
        <translation>请写成 KEY=A,B,C，如 training.lr=0.1,0.01。</translation>
    </message>
    <message>
        <source>A sweep names its runs by itself. Vary another setting.</source>
        <translation>参数扫描会自动为任务命名。请扫描其他设置。</translation>
    </message>
    <message>
        <source>A value of %1 is empty. Write null for its default.</source>
        <translation>%1 有一个值为空。如需默认值，请写 null。</translation>
    </message>
    <message>
        <source>%1 has the same value twice. Remove one.</source>
        <translation>%1 有两个相同的值。请删除其中一个。</translation>
    </message>
    <message>
        <source>Nothing was queued. %1</source>
        <translation>没有任务加入队列。%1</translation>
    </message>
    <message>
        <source>Choose the setting that these values are for.</source>
        <translation>请选择这些值所属的设置。</translation>
    </message>
</context>
<context>
    <name>bad_target_modules</name>
    <message>
        <source>The model has no module %1. In workload.fine_tune.target_modules, choose from: %2.</source>
        <translation>模型没有模块 %1。请在 workload.fine_tune.target_modules 中从以下各项选择：%2。</translation>
    </message>
    <message>
        <source>peft can&apos;t add LoRA to these modules. Name linear layers in workload.fine_tune.target_modules. %1</source>
        <translation>peft 无法为这些模块添加 LoRA。请在 workload.fine_tune.target_modules 中指定线性层。%1</translation>
    </message>
</context>
<context>
    <name>bad_value</name>
    <message>
        <source>--as takes hot, warm or cold, not &apos;%1&apos;.</source>
        <translation>--as 的值只能是 hot、warm 或 cold，而不是“%1”。</translation>
    </message>
    <message>
        <source>Must be %1, not &apos;%2&apos;.</source>
        <translation>不能是“%2”，应为：%1。</translation>
    </message>
    <message>
        <source>Must be %1, not &apos;%2&apos;. Did you mean %3?</source>
        <translation>不能是“%2”，应为：%1。是否想输入 %3？</translation>
    </message>
    <message>
        <source>%1 is not an argument. Put it in quotes.</source>
        <translation>%1 不是有效的参数。请给它加上引号。</translation>
    </message>
    <message>
        <source>Must list hot, warm or cold, not &apos;%1&apos;.</source>
        <translation>只能列出 hot、warm 或 cold，而不是“%1”。</translation>
    </message>
    <message>
        <source>Must be below 1 for the plateau schedule.</source>
        <translation>使用 plateau 调度时必须小于 1。</translation>
    </message>
</context>
<context>
    <name>bad_variable</name>
    <message>
        <source>Entry %1 must be a variable&apos;s name alone, such as HF_TOKEN, or the start of names, such as WANDB_*.</source>
        <translation>第 %1 项必须仅为变量名（如 HF_TOKEN），或变量名的开头（如 WANDB_*）。</translation>
    </message>
</context>
<context>
    <name>bad_weights</name>
    <message>
        <source>%1 is not a whole safetensors file or state dict (%2). Correct training.init_from.</source>
        <translation>%1 不是完整的 safetensors 文件或 state dict（%2）。请更正 training.init_from。</translation>
    </message>
    <message>
        <source>%1 is not a whole safetensors file. Correct training.init_from.</source>
        <translation>%1 不是完整的 safetensors 文件。请更正 training.init_from。</translation>
    </message>
    <message>
        <source>%1 holds tensors of the type %2, which Paceline cannot read. Convert them, or correct training.init_from.</source>
        <translation>%1 含有 Paceline 无法读取的 %2 类型张量。请转换这些张量，或更正 training.init_from。</translation>
    </message>
</context>
<context>
    <name>bad_workload</name>
    <message>
        <source>model() must return a torch.nn.Module, not %1.</source>
        <translation>model() 必须返回 torch.nn.Module，而不是 %1。</translation>
    </message>
    <message>
        <source>The model has no parameter to train. Leave requires_grad on for at least one.</source>
        <translation>模型没有可训练的参数。请至少为一个参数保留 requires_grad。</translation>
    </message>
    <message>
        <source>The parameter %1 is lazy or complex. Run a first batch in model(), or keep pairs of reals.</source>
        <translation>参数 %1 是延迟初始化参数或复数参数。请先在 model() 中运行一个批次，或改用实数对。</translation>
    </message>
    <message>
        <source>optimizer(model) must return a torch.optim.Optimizer, not %1.</source>
        <translation>optimizer(model) 必须返回 torch.optim.Optimizer，而不是 %1。</translation>
    </message>
    <message>
        <source>The optimiser has a parameter that ranks would not average. Make it part of the model.</source>
        <translation>优化器中有一个参数不会在各 rank 间平均。请将它纳入模型。</translation>
    </message>
    <message>
        <source>What %1 returns needs the methods model, dataset and loss. It lacks: %2.</source>
        <translation>%1 返回的对象需要有 model、dataset 和 loss 方法。缺少：%2。</translation>
    </message>
    <message>
        <source>evaluate_split() scores what evaluate() returns. Add that method too.</source>
        <translation>evaluate_split() 对 evaluate() 的返回值评分。请同时添加该方法。</translation>
    </message>
    <message>
        <source>sample_lengths() must give one whole number for each of the %1 samples of dataset(&apos;%2&apos;).</source>
        <translation>sample_lengths() 必须为 dataset(&apos;%2&apos;) 的 %1 个样本各给出一个整数。</translation>
    </message>
    <message>
        <source>ReduceLROnPlateau has the mode %1, which doesn&apos;t suit training.best_metric (%2), the metric that it is given. Change one of the two.</source>
        <translation>ReduceLROnPlateau 的模式为 %1，与传给它的指标 training.best_metric（%2）不符。请修改其中之一。</translation>
    </message>
</context>
<context>
    <name>best_mode</name>
    <message>
        <source>The name %1 doesn&apos;t tell whether lower or higher is better. Set training.best_mode to min or max.</source>
        <translation>无法从名称 %1 判断数值是越低越好还是越高越好。请将 training.best_mode 设为 min 或 max。</translation>
    </message>
</context>
<context>
    <name>best_weights</name>
    <message>
        <source>The last has the best %2, %3.</source>
        <translation>最后一个的 %2 最佳，为 %3。</translation>
    </message>
    <message>
        <source>Step %1 has the best %2, %3: export it with --checkpoint best.</source>
        <translation>第 %1 步的 %2 最佳，为 %3：可用 --checkpoint best 导出。</translation>
    </message>
</context>
<context>
    <name>bf16_emulated</name>
    <message>
        <source>%1, %2, only emulates bf16, which is slow. Set training.precision to auto or fp16.</source>
        <translation>%1（%2）只能模拟 bf16，速度很慢。请将 training.precision 设为 auto 或 fp16。</translation>
    </message>
</context>
<context>
    <name>blow_up</name>
    <message>
        <source>Lower %1 to %2.</source>
        <translation>请将 %1 调低至 %2。</translation>
    </message>
    <message>
        <source>Lower %1 to %2, or set ddp.max_grad_norm.</source>
        <translation>请将 %1 调低至 %2，或设置 ddp.max_grad_norm。</translation>
    </message>
    <message>
        <source>The loss has grown from %1 to %2 since step %3.</source>
        <translation>自第 %3 步起，损失已从 %1 升至 %2。</translation>
    </message>
    <message>
        <source>The loss grew from %2 to %3, and training overflowed at step %1.</source>
        <translation>损失从 %2 升至 %3，训练在第 %1 步溢出。</translation>
    </message>
    <message>
        <source>Training gave a value that is not finite in its very first step, step %1.</source>
        <translation>训练刚开始的第一步（第 %1 步）就出现了非有限值。</translation>
    </message>
    <message>
        <source>Training gave a value that is not finite at step %1, straight after a loss of %3.</source>
        <translation>训练在第 %1 步出现了非有限值，而此前的损失还是 %3。</translation>
    </message>
    <message>
        <source>Lower the script&apos;s learning rate, or clip its gradients if it doesn&apos;t yet.</source>
        <translation>请调低脚本的学习率；如果尚未裁剪梯度，也可以裁剪其梯度。</translation>
    </message>
    <message>
        <source>The loss shot up from %1 to over %4 after step %3. It is now %2, which is back where training began.</source>
        <translation>损失在第 %3 步后从 %1 骤升至 %4 以上。现为 %2，退回到了训练开始时的水平。</translation>
    </message>
    <message>
        <source>The loss was not finite at step %1, but has recovered since (steps affected: %4).</source>
        <translation>损失在第 %1 步不是有限值，但此后已恢复（共 %4 步出现此情况）。</translation>
    </message>
    <message>
        <source>fp16 overflows easily, so set %1 to %2.</source>
        <translation>fp16 容易溢出，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>Check that step&apos;s samples and the initial weights, and look for log(0) or a division by zero in the loss.</source>
        <translation>请检查该步的样本和初始权重，并查找损失中是否有 log(0) 或除以零。</translation>
    </message>
    <message>
        <source>Check that step&apos;s samples, and look for log(0) or a division by zero in the loss. If you find nothing, lower %1 to %2.</source>
        <translation>请检查该步的样本，并查找损失中是否有 log(0) 或除以零。若未发现问题，请将 %1 调低至 %2。</translation>
    </message>
    <message>
        <source>Check that step&apos;s samples, and look for log(0) or a division by zero in the loss. If you find nothing, lower the script&apos;s learning rate.</source>
        <translation>请检查该步的样本，并查找损失中是否有 log(0) 或除以零。若未发现问题，请调低脚本的学习率。</translation>
    </message>
</context>
<context>
    <name>building_engine</name>
    <message>
        <source>Building the engine for PyTorch %1, once: %2%</source>
        <translation>正在为 PyTorch %1 构建引擎（仅需一次）：%2%</translation>
    </message>
</context>
<context>
    <name>cancelled</name>
    <message>
        <source>The check was stopped.</source>
        <translation>检查已停止。</translation>
    </message>
</context>
<context>
    <name>cannot_create</name>
    <message>
        <source>Cannot write %1: %2. Choose a folder that you can write to.</source>
        <translation>无法写入 %1：%2。请选择可写的文件夹。</translation>
    </message>
</context>
<context>
    <name>cannot_delete</name>
    <message>
        <source>Cannot delete %1: %2. Check its permissions.</source>
        <translation>无法删除 %1：%2。请检查其权限。</translation>
    </message>
    <message>
        <source>Part of the run could not be removed: %2. It is now in %1.</source>
        <translation>任务的部分内容无法删除：%2。这些内容现位于 %1。</translation>
    </message>
</context>
<context>
    <name>cannot_edit</name>
    <message>
        <source>%1 cannot be changed in place here. Change it in the file&apos;s text.</source>
        <translation>无法在此处直接修改 %1。请在文件文本中修改。</translation>
    </message>
</context>
<context>
    <name>cannot_read</name>
    <message>
        <source>Cannot read %1: %2. Check the path and its permissions.</source>
        <translation>无法读取 %1：%2。请检查路径及其权限。</translation>
    </message>
</context>
<context>
    <name>cannot_split</name>
    <message>
        <source>The layers of a Python model cannot be split. Use stages, or a built-in model.</source>
        <translation>Python 模型的层无法切分。请使用阶段或内置模型。</translation>
    </message>
    <message>
        <source>Layer %1 is a %2, which cannot be split. Only built-in linear layers and transformer blocks can.</source>
        <translation>层 %1 是 %2，无法切分。只有内置的线性层和 Transformer 块可以切分。</translation>
    </message>
    <message>
        <source>the model has batch norm</source>
        <translation>模型含有批归一化</translation>
    </message>
    <message>
        <source>loss() gives %1 for a few samples, but %2 as the mean over two parts of them</source>
        <translation>loss() 对若干样本得到 %1，而对其两部分取平均得到 %2</translation>
    </message>
    <message>
        <source>each forward pass changes the buffer %1</source>
        <translation>每次前向传播都会改变缓冲区 %1</translation>
    </message>
    <message>
        <source>loss() gives another result when it is called again for the same samples</source>
        <translation>对相同样本再次调用 loss() 会得到不同的结果</translation>
    </message>
    <message>
        <source>loss() or collate() draws from random or NumPy, so it can&apos;t be compared</source>
        <translation>loss() 或 collate() 使用 random 或 NumPy 的随机数，因此无法比较</translation>
    </message>
    <message>
        <source>each call of loss() changes a parameter, or gives it a hook</source>
        <translation>每次调用 loss() 都会修改参数或为其注册钩子</translation>
    </message>
    <message>
        <source>each call of loss() changes the variable %1</source>
        <translation>每次调用 loss() 都会修改变量 %1</translation>
    </message>
</context>
<context>
    <name>cannot_start</name>
    <message>
        <source>Cannot start %1: %2</source>
        <translation>无法启动 %1：%2</translation>
    </message>
    <message>
        <source>The rank could not start: %1. Check the host&apos;s python and address.</source>
        <translation>该 rank 无法启动：%1。请检查主机的 python 和 address。</translation>
    </message>
    <message>
        <source>The ranks could not connect to each other: %1. Check each host&apos;s address, and its firewall.</source>
        <translation>各 rank 无法建立连接：%1。请检查每台主机的 address 和防火墙。</translation>
    </message>
</context>
<context>
    <name>cannot_test</name>
    <message>
        <source>the loss of the samples that were tried isn&apos;t finite</source>
        <translation>所试样本的损失不是有限值</translation>
    </message>
    <message>
        <source>loss() failed when it was tried without gradients (%1)</source>
        <translation>在无梯度的试运行中 loss() 失败（%1）</translation>
    </message>
</context>
<context>
    <name>cannot_write</name>
    <message>
        <source>Cannot write %1: %2. Check the folder, its permissions and the free space.</source>
        <translation>无法写入 %1：%2。请检查文件夹、权限和可用空间。</translation>
    </message>
    <message>
        <source>The disk that holds %1 is full. Free some space, then resume the run.</source>
        <translation>%1 所在的磁盘已满。请释放一些空间，然后恢复任务。</translation>
    </message>
    <message>
        <source>Cannot write %1. Name a file in a folder that exists.</source>
        <translation>无法写入 %1。请指定位于现有文件夹中的文件。</translation>
    </message>
    <message>
        <source>This can&apos;t be written to standard output. Give a file&apos;s name.</source>
        <translation>此内容无法写到标准输出。请给出文件名。</translation>
    </message>
    <message>
        <source>The export has a file with the name %1, which can&apos;t be used.</source>
        <translation>导出内容中有一个名为 %1 的文件，该名称无法使用。</translation>
    </message>
    <message>
        <source>%1 is a file, but this export writes a folder. Choose another name.</source>
        <translation>%1 是文件，而此次导出要写入的是文件夹。请换一个名称。</translation>
    </message>
    <message>
        <source>You may not write to %1. Choose another folder.</source>
        <translation>没有写入 %1 的权限。请选择其他文件夹。</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
    <message>
        <source>%1 is a folder, but the export has a file of that name. Move it away, or choose a new folder.</source>
        <translation>%1 是文件夹，而导出内容中有同名文件。请将其移走，或选择新的文件夹。</translation>
    </message>
    <message>
        <source>%1 can&apos;t be stored in %2: %3. Make room there, or set HF_HOME in the host&apos;s env.</source>
        <translation>无法将 %1 存入 %2：%3。请在该处腾出空间，或在主机的 env 中设置 HF_HOME。</translation>
    </message>
</context>
<context>
    <name>caught_up</name>
    <message>
        <source>Rank %1 has caught up</source>
        <translation>Rank %1 已赶上</translation>
    </message>
</context>
<context>
    <name>checkpoint_damaged</name>
    <message>
        <source>The checkpoint %1 is damaged. Remove it to use an earlier one.</source>
        <translation>检查点 %1 已损坏。删除它即可使用更早的检查点。</translation>
    </message>
    <message>
        <source>The weights of step %1 are damaged or missing. Choose another step.</source>
        <translation>第 %1 步的权重已损坏或丢失。请选择其他步数。</translation>
    </message>
</context>
<context>
    <name>checkpoint_skipped</name>
    <message>
        <source>%1 is damaged, and was set aside.</source>
        <translation>%1 已损坏，已被移到一旁。</translation>
    </message>
</context>
<context>
    <name>chunks_split</name>
    <message>
        <source>The device ran out of memory in a validation. This rank now validates batches of at most %1 samples.</source>
        <translation>设备在验证时内存不足。该 rank 现在每批最多验证 %1 个样本。</translation>
    </message>
    <message>
        <source>The device ran out of memory in step %1. This rank now accumulates its gradient over chunks of at most %2 samples, which gave the same loss in a test. To start that way, set its host&apos;s max_batch_size.</source>
        <translation>设备在第 %1 步内存不足。该 rank 现在分块累积梯度，每块最多 %2 个样本；测试中这样得到的损失相同。若要一开始就这样，请设置其主机的 max_batch_size。</translation>
    </message>
    <message>
        <source>The device ran out of memory. This rank now accumulates its gradient over chunks of at most %1 tokens, which gives the same result.</source>
        <translation>设备内存不足。该 rank 现在分块累积梯度，每块最多 %1 个 token，结果不变。</translation>
    </message>
</context>
<context>
    <name>clock_offset</name>
    <message>
        <source>Its clock is %1 ± %2 ms ahead; the timeline allows for that</source>
        <translation>时钟快 %1 ± %2 毫秒；时间线已据此校正</translation>
    </message>
</context>
<context>
    <name>code_changed</name>
    <message>
        <source>The run takes the project&apos;s current code. These files have changed: %1. With --keep-code it would keep its old copy.</source>
        <translation>任务将使用项目的当前代码。以下文件已更改：%1。使用 --keep-code 可保留旧副本。</translation>
    </message>
    <message>
        <source>The run goes back to the code that it last trained with. These files differ: %1.</source>
        <translation>任务将改回上次训练所用的代码。以下文件不同：%1。</translation>
    </message>
</context>
<context>
    <name>code_kept</name>
    <message>
        <source>The project is no longer in %1, so the run keeps its own copy of the code.</source>
        <translation>项目已不在 %1 中，因此任务保留自己的代码副本。</translation>
    </message>
    <message>
        <source>%1 is no longer in %2, so the run keeps its own copy of all the code. If you have renamed it, stop the run, give it its old name, and resume.</source>
        <translation>%1 已不在 %2 中，因此运行保留自己的全部代码副本。如果你给它改了名，请停止运行，改回原名，然后继续。</translation>
    </message>
</context>
<context>
    <name>cold_change</name>
    <message>
        <source>This setting cannot change during a run. Start a new run for it, as &apos;paceline patch&apos; does.</source>
        <translation>任务运行期间无法更改此设置。请为此新建任务，“paceline patch”就是这样做的。</translation>
    </message>
</context>
<context>
    <name>collective</name>
    <message>
        <source>An all-reduce of %1 takes %2 ms, with %3</source>
        <translation>%1 的 all-reduce 耗时 %2 毫秒，使用 %3</translation>
    </message>
</context>
<context>
    <name>command_failed</name>
    <message>
        <source>%1 failed:
%2</source>
        <translation>%1 失败：
%2</translation>
    </message>
</context>
<context>
    <name>compile_divided</name>
    <message>
        <source>A model that is divided under model_parallel can&apos;t be compiled. Remove one of the two.</source>
        <translation>在 model_parallel 下划分的模型无法编译。请删除其中一项。</translation>
    </message>
</context>
<context>
    <name>complex_key</name>
    <message>
        <source>A key must be a name. Check the brackets and colons here.</source>
        <translation>键必须是名称。请检查此处的括号和冒号。</translation>
    </message>
</context>
<context>
    <name>concat_dim</name>
    <message>
        <source>dim must be from 1 to %1 here; 0 is the batch.</source>
        <translation>此处 dim 必须在 1 至 %1 之间；0 是批次维度。</translation>
    </message>
</context>
<context>
    <name>connecting</name>
    <message>
        <source>Connecting to %1</source>
        <translation>正在连接 %1</translation>
    </message>
</context>
<context>
    <name>constant_label</name>
    <message>
        <source>In %1, every label is %3, so there is nothing to learn. The label is column %2. Name the right one in workload.dataset.label.</source>
        <translation>%1 中的每个标签都是 %3，没有可学习的内容。当前标签为列 %2。请在 workload.dataset.label 中指定正确的列。</translation>
    </message>
    <message>
        <source>All samples of %1 have the same label, so there is nothing to learn. Check how the labels were saved.</source>
        <translation>%1 的所有样本标签都相同，没有可学习的内容。请检查标签的保存方式。</translation>
    </message>
    <message>
        <source>The samples of %1 that are left for training all have the same label. Lower workload.dataset.validation_fraction, or add samples.</source>
        <translation>%1 中留作训练的样本标签全部相同。请降低 workload.dataset.validation_fraction，或添加样本。</translation>
    </message>
</context>
<context>
    <name>copy_damaged</name>
    <message>
        <source>A file changed while it was being copied. Launch again.</source>
        <translation>有文件在复制过程中发生了变化。请重新启动。</translation>
    </message>
    <message>
        <source>%1 changed while it was being copied. Launch again.</source>
        <translation>%1 在复制过程中发生了变化。请重新启动。</translation>
    </message>
    <message>
        <source>%1 changed while it was being copied. Export again.</source>
        <translation>%1 在复制过程中发生了变化。请重新导出。</translation>
    </message>
</context>
<context>
    <name>copying_engine</name>
    <message>
        <source>Copying the engine</source>
        <translation>正在复制引擎</translation>
    </message>
</context>
<context>
    <name>copying_file</name>
    <message>
        <source>Copying %4, %2: %3%</source>
        <translation>正在复制 %4（%2）：%3%</translation>
    </message>
    <message>
        <source>Copying %1 files, %2: %3%</source>
        <translation>正在复制 %1 个文件（%2）：%3%</translation>
    </message>
    <message>
        <source>Copying %1: %2%</source>
        <translation>正在复制 %1：%2%</translation>
    </message>
</context>
<context>
    <name>csv_ambiguous</name>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, which could be a fraction or thousands. Save numbers with a decimal point and no separator.</source>
        <translation>%1：第 %2 行的列 %3 为“%4”，无法判断是小数还是带千位分隔符的数。保存数值时请使用小数点，且不要使用分隔符。</translation>
    </message>
</context>
<context>
    <name>csv_class</name>
    <message>
        <source>%1: row %2 ends in the label &apos;%4&apos;, as if the file was cut short. Fetch it again, or end it with a line break.</source>
        <translation>%1：第 %2 行以标签“%4”结尾，文件似乎被截断了。请重新获取，或在末尾加上换行符。</translation>
    </message>
    <message>
        <source>%1: row %2 has the label &apos;%4&apos;, which no training row has. Correct or remove it.</source>
        <translation>%1：第 %2 行的标签“%4”未在任何训练行中出现。请更正或删除。</translation>
    </message>
    <message>
        <source>%1: row %2 has the label &apos;%4&apos;, which an earlier row spells slightly differently. Spell them alike.</source>
        <translation>%1：第 %2 行的标签“%4”与前面某行的写法略有不同。请统一写法。</translation>
    </message>
</context>
<context>
    <name>csv_columns</name>
    <message>
        <source>%1 is not a table with two columns or more. Separate its cells with commas, semicolons or tabs.</source>
        <translation>%1 不是至少有两列的表格。请用逗号、分号或制表符分隔单元格。</translation>
    </message>
</context>
<context>
    <name>csv_extra</name>
    <message>
        <source>%1: row %2 has more cells than the table has columns. Put quotes around cells that hold the separator.</source>
        <translation>%1：第 %2 行的单元格数多于表格的列数。请给含分隔符的单元格加上引号。</translation>
    </message>
</context>
<context>
    <name>csv_header</name>
    <message>
        <source>%1: row %2 counts from 0. It could be a sample, or the header that pandas writes. Set workload.dataset.header to true or false.</source>
        <translation>%1：第 %2 行从 0 开始计数，可能是样本，也可能是 pandas 写入的表头。请将 workload.dataset.header 设为 true 或 false。</translation>
    </message>
</context>
<context>
    <name>csv_label</name>
    <message>
        <source>In %1, the column %2 would be the label, but it is dropped. Name the label&apos;s column in workload.dataset.label.</source>
        <translation>%1 中的列 %2 本应是标签，但已被丢弃。请在 workload.dataset.label 中指定标签列。</translation>
    </message>
    <message>
        <source>%1 has no column %2. It has %3. Correct workload.dataset.%4.</source>
        <translation>%1 没有列 %2，现有的列为 %3。请更正 workload.dataset.%4。</translation>
    </message>
    <message>
        <source>%1 has no column %2, which the training file has. It has %3. Correct it, or name only the training file as the data set&apos;s root.</source>
        <translation>%1 没有训练文件中的列 %2，现有的列为 %3。请更正该文件，或仅将训练文件指定为数据集的 root。</translation>
    </message>
    <message>
        <source>%1: the column %2 is the label, but %3 of %4 rows have no value in it. Name the label&apos;s column in workload.dataset.label.</source>
        <translation>%1：列 %2 是标签，但 %4 行中有 %3 行在该列没有值。请在 workload.dataset.label 中指定标签列。</translation>
    </message>
</context>
<context>
    <name>csv_missing</name>
    <message>
        <source>%1: row %2 ends before column %3. Give it an empty cell for each missing value, remove it, or fetch the file again if it was cut short.</source>
        <translation>%1：第 %2 行在列 %3 之前结束。请为每个缺失值补一个空单元格，或删除该行；如果文件被截断，请重新获取。</translation>
    </message>
</context>
<context>
    <name>csv_no_inputs</name>
    <message>
        <source>%1 has no input left: each of its other columns is dropped, counts the rows, is empty, or holds dates or nearly unique text. They are %2. Name the inputs in workload.dataset.columns.</source>
        <translation>%1 没有剩余的输入：其余各列或被丢弃，或是行号，或为空，或是日期或几乎各不相同的文本。这些列为 %2。请在 workload.dataset.columns 中指定输入。</translation>
    </message>
</context>
<context>
    <name>csv_not_number</name>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, where a number is needed. Correct it, or name the column in workload.dataset.drop_columns or workload.dataset.categorical_columns.</source>
        <translation>%1：第 %2 行的列 %3 为“%4”，但此处需要数字。请更正，或在 workload.dataset.drop_columns 或 workload.dataset.categorical_columns 中列出该列。</translation>
    </message>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, where the other labels are numbers. Correct it, or workload.dataset.label.</source>
        <translation>%1：第 %2 行的列 %3 为“%4”，而其他标签都是数字。请更正该值或 workload.dataset.label。</translation>
    </message>
</context>
<context>
    <name>csv_quote</name>
    <message>
        <source>%1: row %2 opens a quote that is never closed. Close it, or fetch the file again if it was cut short.</source>
        <translation>%1：第 %2 行的引号未闭合。请补上引号；若文件被截断，请重新获取。</translation>
    </message>
</context>
<context>
    <name>csv_total</name>
    <message>
        <source>%1: row %2 begins with &apos;%4&apos;, so it seems to sum up the others. Remove it.</source>
        <translation>%1：第 %2 行以“%4”开头，似乎是其他行的汇总。请删除该行。</translation>
    </message>
</context>
<context>
    <name>data</name>
    <message>
        <source>Raise num_workers of the script&apos;s DataLoader, and do less between steps.</source>
        <translation>请调高脚本中 DataLoader 的 num_workers，并减少各步之间的操作。</translation>
    </message>
    <message>
        <source>More loader processes would find no free core, so prepare the samples beforehand or keep them on a faster disk.</source>
        <translation>已没有空闲核心可供更多加载进程使用，请预先处理样本，或将其放到更快的磁盘上。</translation>
    </message>
    <message>
        <source>To load batches ahead, set %1 to %2.</source>
        <translation>要提前加载批次，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>The run is bound by data loading, which takes %1 of the ranks&apos; time.</source>
        <translation>任务的瓶颈在数据加载，它占各 rank 时间的 %1。</translation>
    </message>
    <message>
        <source>Do less between steps, or have a DataLoader with num_workers prepare the batches ahead.</source>
        <translation>请减少各步之间的操作，或用设置了 num_workers 的 DataLoader 提前准备批次。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 spends %3 of its time loading data. The mean over all ranks is %4.</source>
        <translation>%2 上的 rank %1 有 %3 的时间在加载数据。所有 rank 的平均值为 %4。</translation>
    </message>
    <message>
        <source>The model computes faster than its batches can be prepared. Give each rank more cores in %1.</source>
        <translation>模型的计算速度快于批次的准备速度。请在 %1 中为每个 rank 分配更多核心。</translation>
    </message>
    <message>
        <source>The model computes faster than its batches can be prepared, and %3 has no core to spare. In %1, choose a host with more cores for each rank.</source>
        <translation>模型的计算速度快于批次的准备速度，而 %3 没有空余的核心。请在 %1 中选择能为每个 rank 提供更多核心的主机。</translation>
    </message>
</context>
<context>
    <name>data_ambiguous</name>
    <message>
        <source>In %1, both %2 and %3 could be meant. Keep one data set in a folder.</source>
        <translation>无法确定要用 %1 中的 %2 还是 %3。每个文件夹请只放一个数据集。</translation>
    </message>
</context>
<context>
    <name>data_changed</name>
    <message>
        <source>The run trained on %1 samples, but there are now %2. Put the data back, or resume with --accept-changed-data.</source>
        <translation>任务训练时有 %1 个样本，现在却有 %2 个。请还原数据，或使用 --accept-changed-data 恢复任务。</translation>
    </message>
    <message>
        <source>The files of %1 have other names, sizes or times than when the run last trained.</source>
        <translation>%1 中文件的名称、大小或时间与任务上次训练时不同。</translation>
    </message>
    <message>
        <source>The data in %1 has another hash than when the run last trained.</source>
        <translation>%1 中数据的哈希值与任务上次训练时不同。</translation>
    </message>
    <message>
        <source>%1 Put the data back, or resume with --accept-changed-data.</source>
        <translation>%1 请还原数据，或使用 --accept-changed-data 恢复任务。</translation>
    </message>
    <message>
        <source>%1 The run goes on with it.</source>
        <translation>%1 任务将使用这些数据继续。</translation>
    </message>
    <message>
        <source>%1 is now %2, but was %3 when the checkpoint was saved. Put the data back, or resume with --accept-changed-data.</source>
        <translation>%1 现在是 %2，但保存检查点时是 %3。请还原数据，或使用 --accept-changed-data 恢复任务。</translation>
    </message>
    <message>
        <source>With the new code or settings, %1 is %2. It was %3 when the checkpoint was saved.</source>
        <translation>使用新的代码或设置后，%1 是 %2。保存检查点时它是 %3。</translation>
    </message>
    <message>
        <source>Epoch %1 now has only %2 samples, but the run has trained %3 of it. Put the data back.</source>
        <translation>第 %1 轮现在只有 %2 个样本，但任务已训练了该轮的 %3 个样本。请恢复原来的数据。</translation>
    </message>
    <message>
        <source>The files of %1 have other names or sizes than when the run last trained. What the workload derives from them may not suit the weights.</source>
        <translation>%1 中文件的名称或大小与任务上次训练时不同。工作负载由这些文件得出的内容可能与权重不匹配。</translation>
    </message>
</context>
<context>
    <name>data_count</name>
    <message>
        <source>%1 has %2 labels for %3 samples. Use files of the same data set.</source>
        <translation>%1 有 %2 个标签，但样本有 %3 个。请使用同一数据集的文件。</translation>
    </message>
</context>
<context>
    <name>data_differs</name>
    <message>
        <source>Its data has the hash %1, but that of %2 has %3. Correct its data_root, or leave that out to have the data copied.</source>
        <translation>其数据的哈希为 %1，而 %2 的为 %3。请更正其 data_root，或省略该项以自动复制数据。</translation>
    </message>
    <message>
        <source>Its model or its data differs from the other ranks&apos;. Correct the host&apos;s data_root, or leave it out to have the data copied.</source>
        <translation>其模型或数据与其他 rank 不同。请更正主机的 data_root，或省略该项以自动复制数据。</translation>
    </message>
    <message>
        <source>The ranks of its replica have different data. Correct the hosts&apos; data_root, or leave it out to have the data copied.</source>
        <translation>其所在副本的各 rank 数据不同。请更正各主机的 data_root，或省略该项以自动复制数据。</translation>
    </message>
    <message>
        <source>This rank&apos;s data differs from rank 0&apos;s. Correct the host&apos;s data_root, or leave it out to have the data copied.</source>
        <translation>此 rank 的数据与 rank 0 不同。请更正主机的 data_root，或省略该项以自动复制数据。</translation>
    </message>
    <message>
        <source>Its data has the hash %1, but that of %2 has %3. Let nothing write to the data&apos;s folder, and check again.</source>
        <translation>其数据的哈希为 %1，而 %2 的为 %3。请确保没有程序写入数据文件夹，然后重新检查。</translation>
    </message>
    <message>
        <source>Its data has the hash %1, but that of %2 has %3. Correct the data_root of %2, or leave that out to have the data copied.</source>
        <translation>其数据的哈希为 %1，而 %2 的为 %3。请更正 %2 的 data_root，或省略该项以自动复制数据。</translation>
    </message>
    <message>
        <source>%1 is %2 on this rank, but %3 on rank %4. dataset() must give the same on every rank: sort what you list, and don&apos;t shard it yourself. If a host has a data_root, compare its files.</source>
        <translation>%1 在此 rank 上是 %2，在 rank %4 上却是 %3。dataset() 必须在每个 rank 上给出相同的结果：请对列出的内容排序，不要自行分片。如果主机设置了 data_root，请比较其中的文件。</translation>
    </message>
    <message>
        <source>%1 is %2 in a loader process, but %3 in its rank. Each process builds the dataset itself, so dataset() must give the same every time. Or set training.loader_workers to 0.</source>
        <translation>%1 在加载进程中是 %2，在其 rank 中却是 %3。每个进程都会自行构建数据集，因此 dataset() 每次都必须给出相同的结果。或者将 training.loader_workers 设为 0。</translation>
    </message>
    <message>
        <source>%1 is %2 in one pass, but %3 in the next, so ranks would repeat and skip samples. Make the iterator anew in each call, and draw from the global random generators or from one that you seed.</source>
        <translation>%1 在一次遍历中是 %2，下一次却是 %3，这会使各 rank 重复或跳过样本。请在每次调用时重新创建迭代器，并使用全局随机数生成器或自行设定种子的生成器。</translation>
    </message>
    <message>
        <source>The data now ends after %1 samples, but had more before. It must give the same on every pass.</source>
        <translation>数据现在在 %1 个样本后就结束了，而之前的样本更多。每次遍历必须给出相同的数据。</translation>
    </message>
    <message>
        <source>Its training data ends after %1 samples of epoch %2, but another rank&apos;s goes on. The dataset and any sampler must give the same on every rank. If a host has a data_root, compare its files.</source>
        <translation>它的训练数据在第 %2 轮的 %1 个样本之后就结束了，而另一个 rank 的数据还在继续。数据集和采样器必须在每个 rank 上给出相同的结果。如果主机设置了 data_root，请比较其中的文件。</translation>
    </message>
    <message>
        <source>Its training data goes on after %1 samples of epoch %2, where other ranks&apos; ends. The dataset and any sampler must give the same on every rank. If a host has a data_root, compare its files.</source>
        <translation>它的训练数据在第 %2 轮的 %1 个样本之后还在继续，而其他 rank 的数据已经结束。数据集和采样器必须在每个 rank 上给出相同的结果。如果主机设置了 data_root，请比较其中的文件。</translation>
    </message>
</context>
<context>
    <name>data_empty</name>
    <message>
        <source>%1 holds no data. Replace or remove it.</source>
        <translation>%1 不含数据。请替换或删除。</translation>
    </message>
</context>
<context>
    <name>data_entries_differ</name>
    <message>
        <source>Only one of %1 and %2 has these entries: %3. Code that lists the data would see different files. Correct the host&apos;s data_root, or leave it out to have the data copied.</source>
        <translation>以下条目只存在于 %1 和 %2 之一：%3。列出数据的代码会看到不同的文件。请更正主机的 data_root，或省略该项以自动复制数据。</translation>
    </message>
    <message>
        <source>These entries of the data have come or gone since the last launch: %1. If your code counts them as classes or samples, stop the run and undo that.</source>
        <translation>自上次启动以来，数据中新增或消失了这些条目：%1。如果您的代码将它们计为类别或样本，请停止任务并撤销该变动。</translation>
    </message>
</context>
<context>
    <name>data_hash</name>
    <message>
        <source>Hash %1</source>
        <translation>哈希 %1</translation>
    </message>
</context>
<context>
    <name>data_header</name>
    <message>
        <source>%1 is not a file of the format %2, or its header is damaged. Fetch it again, or correct the data set&apos;s format.</source>
        <translation>%1 不是 %2 格式的文件，或文件头已损坏。请重新获取，或更正数据集的 format。</translation>
    </message>
</context>
<context>
    <name>data_mismatch</name>
    <message>
        <source>The samples of %1 and %2 differ in size. Use one data set.</source>
        <translation>%1 与 %2 的样本大小不同。请使用同一个数据集。</translation>
    </message>
</context>
<context>
    <name>data_missing</name>
    <message>
        <source>There is no data at %1. Correct the path.</source>
        <translation>%1 处没有数据。请更正路径。</translation>
    </message>
    <message>
        <source>%1 has no training files of the format %2, such as %3. Correct the data set&apos;s root or format.</source>
        <translation>%1 中没有 %2 格式的训练文件（如 %3）。请更正数据集的 root 或 format。</translation>
    </message>
    <message>
        <source>Cannot open the data folder %1: %2. Name the folder with the files.</source>
        <translation>无法打开数据文件夹 %1：%2。请指定文件所在的文件夹。</translation>
    </message>
    <message>
        <source>%1 has no tensors for training. Name them inputs and labels, or x and y.</source>
        <translation>%1 中没有用于训练的张量。请将其命名为 inputs 和 labels，或 x 和 y。</translation>
    </message>
    <message>
        <source>There is no data at %1. Correct the data set&apos;s root, or the host&apos;s data_root.</source>
        <translation>%1 处没有数据。请更正数据集的 root 或主机的 data_root。</translation>
    </message>
    <message>
        <source>The records are only on the hosts. To preview them, set workload.dataset.root to a copy on this machine.</source>
        <translation>记录只存在于各主机上。如需预览，请将 workload.dataset.root 设为本机上的一份拷贝。</translation>
    </message>
</context>
<context>
    <name>data_not_finite</name>
    <message>
        <source>%1 holds %2. Correct or remove it.</source>
        <translation>%1 含有 %2。请更正或删除。</translation>
    </message>
</context>
<context>
    <name>data_note</name>
    <message>
        <source>The model learns to tell %1 classes apart: %2.</source>
        <translation>模型将学习区分 %1 个类别：%2。</translation>
    </message>
    <message>
        <source>Test files are not read: %1.</source>
        <translation>不读取测试文件：%1。</translation>
    </message>
    <message>
        <source>The chat template writes an answer differently once another turn follows. So %1 of %2 records are each trained as several samples, in which every answer follows its own prompt.</source>
        <translation>一旦后面还有下一轮，对话模板就会以不同方式输出回答。因此 %2 条记录中有 %1 条会各自拆成多个样本来训练，使每个回答都紧跟自己的 Prompt。</translation>
    </message>
    <message>
        <source>Each prompt and its completion are joined as they are, without the model&apos;s chat template. To train them as a chat, name the columns instruction and output.</source>
        <translation>每个 Prompt 与其补全按原样拼接，不使用模型的对话模板。如需作为对话训练，请将这两列命名为 instruction 和 output。</translation>
    </message>
    <message>
        <source>Of %1 records, %2 are trained on, and %3 are held out for validation.</source>
        <translation>%1 条记录中，%2 条用于训练，%3 条留作验证。</translation>
    </message>
    <message>
        <source>No record was cut short: all fit into %1 tokens.</source>
        <translation>没有记录被截断：全部都在 %1 个 token 以内。</translation>
    </message>
    <message>
        <source>Of %1 records, %2 are trained on. There are too few different ones to hold any out for validation.</source>
        <translation>%1 条记录中，%2 条用于训练。互不相同的记录太少，无法留出验证数据。</translation>
    </message>
    <message>
        <source>%1 lacks these weights, so they start at random and are trained: %2.</source>
        <translation>%1 缺少以下权重，因此它们将随机初始化并参与训练：%2。</translation>
    </message>
    <message>
        <source>Of %1 records, %2 are trained on. The %3 in %4 are for validation.</source>
        <translation>%1 条记录中，%2 条用于训练。%4 中的 %3 条用于验证。</translation>
    </message>
    <message>
        <source>Each step trains %1 batches of batch_sampler(). The run counts each batch as one sample.</source>
        <translation>每一步训练 batch_sampler() 的 %1 个批次。每个批次计为一个样本。</translation>
    </message>
    <message>
        <source>The records have the format %1, which doesn&apos;t use these columns: %2.</source>
        <translation>记录的格式为 %1，该格式不使用这些列：%2。</translation>
    </message>
    <message>
        <source>%1 of %2 records were cut short at %3 tokens, by max_length or the model. The first is %4.</source>
        <translation>%2 条记录中有 %1 条因 max_length 或模型的限制在 %3 个 token 处被截断。第一条是 %4。</translation>
    </message>
    <message>
        <source>The training data is iterable, so training.shuffle has no effect. Shuffle in dataset(), if at all.</source>
        <translation>训练数据是可迭代的，因此 training.shuffle 不起作用。如需打乱，请在 dataset() 中进行。</translation>
    </message>
</context>
<context>
    <name>data_size</name>
    <message>
        <source>%1 has %2 bytes, but its header calls for %3: it ends in sample %4. Fetch it again.</source>
        <translation>%1 有 %2 字节，但按文件头应为 %3 字节：文件在样本 %4 处中断。请重新获取。</translation>
    </message>
    <message>
        <source>%1 has %2 bytes, but its header calls for %3. Fetch it again.</source>
        <translation>%1 有 %2 字节，但按文件头应为 %3 字节。请重新获取。</translation>
    </message>
    <message>
        <source>%1 ends in sample %2: a CIFAR record has %3 bytes. Fetch it again.</source>
        <translation>%1 在样本 %2 处中断：一条 CIFAR 记录应有 %3 字节。请重新获取。</translation>
    </message>
</context>
<context>
    <name>data_type</name>
    <message>
        <source>%1 holds values of the type %2. Save them as integers or floats.</source>
        <translation>%1 含有 %2 类型的值。请保存为整数或浮点数。</translation>
    </message>
</context>
<context>
    <name>data_unpaired</name>
    <message>
        <source>In %1, %2 has no partner. One name needs the word images, inputs or x, and another labels, targets or y.</source>
        <translation>%1 中的 %2 没有配对项。一个名称需含 images、inputs 或 x，另一个需含 labels、targets 或 y。</translation>
    </message>
</context>
<context>
    <name>deadlock</name>
    <message>
        <source>The plan would hang at operation %2 of member %1.</source>
        <translation>该计划会在成员 %1 的操作 %2 处卡住。</translation>
    </message>
</context>
<context>
    <name>decimal_comma</name>
    <message>
        <source>&apos;%1&apos; has a comma. Write it with a decimal point: %2.</source>
        <translation>“%1”含有逗号。请使用小数点：%2。</translation>
    </message>
    <message>
        <source>&apos;%1&apos; has a comma, which could be a decimal comma or separate thousands. Write %2 or %3, whichever you mean.</source>
        <translation>“%1”含有逗号，它可能是小数点，也可能是千位分隔符。请按本意写成 %2 或 %3。</translation>
    </message>
</context>
<context>
    <name>device_assert</name>
    <message>
        <source>A kernel&apos;s assertion failed on the GPU. Most often a label or a token ID is out of range. The rank&apos;s log names the kernel. To find the line, set CUDA_LAUNCH_BLOCKING to 1 in workload.runtime.env.</source>
        <translation>GPU 上某个内核的断言失败。最常见的原因是标签或 token ID 越界。该 rank 的日志给出了内核名称。要定位到行，请在 workload.runtime.env 中将 CUDA_LAUNCH_BLOCKING 设为 1。</translation>
    </message>
</context>
<context>
    <name>device_busy</name>
    <message>
        <source>%1 is in use by another run. Stop that run, or choose another device.</source>
        <translation>%1 正被另一个任务使用。请停止该任务，或选择其他设备。</translation>
    </message>
</context>
<context>
    <name>device_failed</name>
    <message>
        <source>Its GPU failed: %1</source>
        <translation>其 GPU 出错：%1</translation>
    </message>
</context>
<context>
    <name>device_unclear</name>
    <message>
        <source>&apos;%1&apos; could be rank %2 or rank %3. Give the rank&apos;s number, or host/device with devices that differ, as cpu:0 does.</source>
        <translation>“%1”可能指 rank %2，也可能指 rank %3。请给出 rank 编号，或使用 host/device 并让设备名各不相同，如 cpu:0。</translation>
    </message>
</context>
<context>
    <name>diagnosis</name>
    <message>
        <source>%1 %2</source>
        <translation>%1%2</translation>
    </message>
</context>
<context>
    <name>disk_free</name>
    <message>
        <source>%1 free in %2</source>
        <translation>%2 中有 %1 可用</translation>
    </message>
</context>
<context>
    <name>disk_full</name>
    <message>
        <source>It needs %1 MB more in %2, where %3 MB are free. See &apos;paceline files&apos;, or set the host&apos;s workdir.</source>
        <translation>%2 中还需要 %1 MB，但只有 %3 MB 可用。请查看“paceline files”，或设置主机的 workdir。</translation>
    </message>
    <message>
        <source>What the last attempt wrote in %1 is copied before the next can overwrite it. That needs %2 MB, and %3 MB are free. Free some space, or move away the files that the run no longer needs.</source>
        <translation>上一次尝试在 %1 中写入的内容会先被复制，以免被下一次尝试覆盖。这需要 %2 MB，而可用空间为 %3 MB。请释放空间，或移走任务不再需要的文件。</translation>
    </message>
</context>
<context>
    <name>disk_low</name>
    <message>
        <source>Only %1 are free in %2, and the run may need %3. See &apos;paceline files&apos;, or set the host&apos;s workdir.</source>
        <translation>%2 中仅有 %1 可用，而任务可能需要 %3。请查看“paceline files”，或设置主机的 workdir。</translation>
    </message>
</context>
<context>
    <name>dotted_key</name>
    <message>
        <source>In a file, write each part of this key as a level of its own.</source>
        <translation>在文件中，请将此键的每一部分各写成一个层级。</translation>
    </message>
</context>
<context>
    <name>downloading_model</name>
    <message>
        <source>Downloading %1, %2: %3%</source>
        <translation>正在下载 %1（%2）：%3%</translation>
    </message>
</context>
<context>
    <name>drift</name>
    <message>
        <source>The ranks&apos; weights have differed since step %1 and are now %2 apart, so they train different models.</source>
        <translation>各 rank 的权重自第 %1 步起不一致，现已相差 %2，因此训练的是不同的模型。</translation>
    </message>
    <message>
        <source>The replicas drift %1 apart in each round, and rank %4 drifts furthest. The threshold is %2, and the number of local steps is %3.</source>
        <translation>各副本在每个轮次内的偏离度达 %1，其中 rank %4 偏离最远。阈值为 %2，本地步数为 %3。</translation>
    </message>
    <message>
        <source>The replicas drift %1 apart in each round. The threshold is %2, and the number of local steps is %3.</source>
        <translation>各副本在每个轮次内的偏离度达 %1。阈值为 %2，本地步数为 %3。</translation>
    </message>
    <message>
        <source>To let the divergence guard reduce the local steps, set %1 to %2.</source>
        <translation>要让偏离防护机制减少本地步数，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>The local steps can&apos;t be reduced any further, so lower %1 to %2.</source>
        <translation>本地步数已无法再减少，请将 %1 调低至 %2。</translation>
    </message>
</context>
<context>
    <name>duplicate_key</name>
    <message>
        <source>Duplicate key: it is also given on line %1. Keep one of the two.</source>
        <translation>键重复：第 %1 行也有此键。请只保留一个。</translation>
    </message>
    <message>
        <source>%1 and %2 are the same key in a Python dict. Keep one of the two, or put one in quotes.</source>
        <translation>%1 和 %2 在 Python dict 中是同一个键。请只保留其一，或给其中一个加上引号。</translation>
    </message>
</context>
<context>
    <name>embedding_first</name>
    <message>
        <source>embedding takes the data&apos;s token numbers. Make it the first layer.</source>
        <translation>embedding 以数据的 token 编号为输入。请将它设为第一层。</translation>
    </message>
</context>
<context>
    <name>ended</name>
    <message>
        <source>Taken out of the queue at step %1</source>
        <translation>在第 %1 步移出队列</translation>
    </message>
    <message>
        <source>Finished at step %1</source>
        <translation>在第 %1 步完成</translation>
    </message>
    <message>
        <source>Stopped at step %1</source>
        <translation>在第 %1 步停止</translation>
    </message>
    <message>
        <source>Failed at step %1</source>
        <translation>在第 %1 步失败</translation>
    </message>
</context>
<context>
    <name>ends_differ</name>
    <message>
        <source>loss() gave the model another input on the last stage than on the first. Draw random numbers with torch, random or numpy.random on the CPU, and change the workload&apos;s state before it calls the model.</source>
        <translation>loss() 在最后一个阶段传给模型的输入与第一个阶段不同。请在 CPU 上用 torch、random 或 numpy.random 生成随机数，并在调用模型之前修改工作负载的状态。</translation>
    </message>
    <message>
        <source>%1 is frozen on one stage and not on another. Only the last stage runs the code after the model&apos;s call, so change the workload&apos;s state before it, or use paceline.current_step().</source>
        <translation>%1 在一个阶段被冻结，在另一个阶段却没有。只有最后一个阶段会运行调用模型之后的代码，因此请在调用之前修改工作负载的状态，或使用 paceline.current_step()。</translation>
    </message>
</context>
<context>
    <name>engine_error</name>
    <message>
        <source>The engine failed: %1</source>
        <translation>引擎出错：%1</translation>
    </message>
</context>
<context>
    <name>enlisted</name>
    <message>
        <source>Starting the ranks of %1</source>
        <translation>正在启动 %1 的 rank</translation>
    </message>
</context>
<context>
    <name>entry_in_use</name>
    <message>
        <source>%1 is in use. Stop its run first.</source>
        <translation>%1 正在使用中。请先停止其任务。</translation>
    </message>
</context>
<context>
    <name>evaluated</name>
    <message>
        <source>Validation at step %1: %2</source>
        <translation>第 %1 步验证：%2</translation>
    </message>
</context>
<context>
    <name>export_cancelled</name>
    <message>
        <source>The export was cancelled. %1 is as it was.</source>
        <translation>导出已取消。%1 保持原样。</translation>
    </message>
</context>
<context>
    <name>exported</name>
    <message>
        <source>Wrote the weights of step %1 to %2, in the format %3</source>
        <translation>已将第 %1 步的权重以 %3 格式写入 %2</translation>
    </message>
    <message>
        <source>The run has reached step %1, but has no good checkpoint from then.</source>
        <translation>任务已到第 %1 步，但没有该步的完好检查点。</translation>
    </message>
    <message>
        <source>%1 also holds other event files, which TensorBoard will mix with these. Give each run a folder of its own.</source>
        <translation>%1 中还有其他事件文件，TensorBoard 会将它们与本次导出的文件混在一起。请为每个任务使用单独的文件夹。</translation>
    </message>
    <message>
        <source>The trace has no spans: the run has taken no step yet, or ddp.timeline is off.</source>
        <translation>跟踪文件中没有任何时段：任务尚未执行任何一步，或 ddp.timeline 已关闭。</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>已写入 %1</translation>
    </message>
    <message>
        <source>The run was resumed from a checkpoint before step %1. For the weights of that step, add --checkpoint %1.</source>
        <translation>运行已从第 %1 步之前的检查点恢复。如需该步的权重，请加上 --checkpoint %1。</translation>
    </message>
    <message>
        <source>Wrote what the workload exports of step %1 to %2</source>
        <translation>已将工作负载对第 %1 步的导出内容写入 %2</translation>
    </message>
    <message>
        <source>Wrote the adapter of step %1 to %2. Open it with PeftModel.from_pretrained.</source>
        <translation>已将第 %1 步的 Adapter 写入 %2。可用 PeftModel.from_pretrained 加载。</translation>
    </message>
    <message>
        <source>Wrote the model of step %1 and its tokeniser to %2. Open them with from_pretrained.</source>
        <translation>已将第 %1 步的模型及其分词器写入 %2。可用 from_pretrained 加载。</translation>
    </message>
</context>
<context>
    <name>exported_with_project</name>
    <message>
        <source>The run&apos;s copy of the code has no export(), so your project&apos;s present code was used.</source>
        <translation>任务的代码拷贝中没有 export()，因此使用了项目当前的代码。</translation>
    </message>
</context>
<context>
    <name>exporting</name>
    <message>
        <source>Building the model, and exporting it</source>
        <translation>正在构建并导出模型</translation>
    </message>
</context>
<context>
    <name>extra_state</name>
    <message>
        <source>%1 is no tensor. Checkpoints keep it, but exported weights don&apos;t: load those with strict=False.</source>
        <translation>%1 不是张量。检查点会保留它，导出的权重则不会：加载导出的权重时请使用 strict=False。</translation>
    </message>
</context>
<context>
    <name>faster_way</name>
    <message>
        <source>%1 would be %2 times as fast as these settings: set ddp.mode to solo-%3.</source>
        <translation>%1 的速度可达当前设置的 %2 倍：请将 ddp.mode 设为 solo-%3。</translation>
    </message>
    <message>
        <source>%1 would be %2 times as fast as these settings: set ddp.policy to sync, and ddp.progressive to true.</source>
        <translation>%1 的速度可达当前设置的 %2 倍：请将 ddp.policy 设为 sync，并将 ddp.progressive 设为 true。</translation>
    </message>
    <message>
        <source>%1 would be %2 times as fast as these settings: set ddp.policy to %4.</source>
        <translation>%1 的速度可达当前设置的 %2 倍：请将 ddp.policy 设为 %4。</translation>
    </message>
</context>
<context>
    <name>fetching_export</name>
    <message>
        <source>Fetching %1: %2%</source>
        <translation>正在取回 %1：%2%</translation>
    </message>
</context>
<context>
    <name>file_error</name>
    <message>
        <source>Cannot use %1: %2. Check the path, its permissions and the free space.</source>
        <translation>无法使用 %1：%2。请检查路径、权限和可用空间。</translation>
    </message>
</context>
<context>
    <name>file_exists</name>
    <message>
        <source>%1 is there already. Choose another name.</source>
        <translation>%1 已存在。请换一个名称。</translation>
    </message>
    <message>
        <source>%1 exists, and is left as it is. Choose another name.</source>
        <translation>%1 已存在，未作改动。请换一个名称。</translation>
    </message>
</context>
<context>
    <name>files_left_out</name>
    <message>
        <source>Left out of the run&apos;s copy of the project: %1</source>
        <translation>未复制到任务的项目副本中：%1</translation>
    </message>
</context>
<context>
    <name>finished_early</name>
    <message>
        <source>The workload ends the run at step %1: %2</source>
        <translation>工作负载在第 %1 步结束任务：%2</translation>
    </message>
    <message>
        <source>The workload ends the run at step %1</source>
        <translation>工作负载在第 %1 步结束任务</translation>
    </message>
    <message>
        <source>The run stops early at step %1. Validations without an improvement: %2</source>
        <translation>任务在第 %1 步早停。没有改善的验证次数：%2</translation>
    </message>
</context>
<context>
    <name>forecast</name>
    <message>
        <source>%2 (%1) alone</source>
        <translation>仅用 %2（%1）</translation>
    </message>
    <message>
        <source>sync</source>
        <translation>sync</translation>
    </message>
    <message>
        <source>sync, progressive</source>
        <translation>sync，progressive</translation>
    </message>
    <message>
        <source>cadence</source>
        <translation>cadence</translation>
    </message>
    <message>
        <source>async</source>
        <translation>async</translation>
    </message>
    <message>
        <source>model-parallel</source>
        <translation>模型并行</translation>
    </message>
</context>
<context>
    <name>forwarded</name>
    <message>
        <source>%1 and %2 reach each other through %3</source>
        <translation>%1 和 %2 通过 %3 互通</translation>
    </message>
</context>
<context>
    <name>from_artifact</name>
    <message>
        <source>There is no good checkpoint of step %1, so the run goes on from its published weights, in %2. The optimiser starts afresh.</source>
        <translation>第 %1 步没有完好的检查点，因此任务从其已发布的权重（%2）继续。优化器将重新开始。</translation>
    </message>
</context>
<context>
    <name>frozen_differs</name>
    <message>
        <source>The frozen weight %1 is not the one that %2 was trained with, and that file doesn&apos;t store it. Put the pretrained model back as it was.</source>
        <translation>冻结权重 %1 与训练 %2 时所用的不同，而该文件并未保存它。请将预训练模型恢复原样。</translation>
    </message>
    <message>
        <source>The frozen weight %1 is not the one that the run trained with, and the run doesn&apos;t store it. Put the pretrained model back as it was.</source>
        <translation>冻结权重 %1 与任务训练时所用的不同，而任务并未保存它。请将预训练模型恢复原样。</translation>
    </message>
</context>
<context>
    <name>frozen_left_out</name>
    <message>
        <source>The file lacks the frozen weights, which the run doesn&apos;t store. Build the model, and load the file with strict=False.</source>
        <translation>该文件不含冻结权重，因为任务不保存它们。请先构建模型，再用 strict=False 加载该文件。</translation>
    </message>
</context>
<context>
    <name>frozen_missing</name>
    <message>
        <source>%1 has the run&apos;s frozen weights, and is damaged or missing. Put it back.</source>
        <translation>存放任务冻结权重的 %1 已损坏或丢失。请恢复该文件。</translation>
    </message>
</context>
<context>
    <name>gpu_busy</name>
    <message>
        <source>cuda:%1, %2, is in use by %4. Sharing it slows both, and may run out of memory.</source>
        <translation>cuda:%1（%2）正被 %4 使用。共用会拖慢双方，还可能耗尽显存。</translation>
    </message>
    <message>
        <source>cuda:%1, %2, is in use by %4, and is left alone</source>
        <translation>cuda:%1（%2）正被 %4 使用，不会占用它</translation>
    </message>
    <message>
        <source>All GPUs are in use, cuda:0 by %1. Try again when one is free.</source>
        <translation>所有 GPU 都被占用，cuda:0 被 %1 占用。请在有空闲时重试。</translation>
    </message>
    <message>
        <source>cuda:%1, %2, is in use by %3, so the run leaves it out. To share it, name it in the host&apos;s devices.</source>
        <translation>cuda:%1（%2）正被 %3 使用，因此本次运行不使用它。若要共用，请在主机的 devices 中指定它。</translation>
    </message>
    <message>
        <source>another program</source>
        <translation>另一个程序</translation>
    </message>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
</context>
<context>
    <name>gpu_free</name>
    <message>
        <source>cuda:%1, %2, is free</source>
        <translation>cuda:%1（%2）空闲</translation>
    </message>
    <message>
        <source>cuda:%1, %2, is free, apart from light use by %4</source>
        <translation>cuda:%1（%2）空闲，仅被 %4 少量使用</translation>
    </message>
</context>
<context>
    <name>gpu_memory</name>
    <message>
        <source>The run takes %2 of the %3 that are free on %1. A larger batch or longer samples may not fit. Set the host&apos;s max_batch_size.</source>
        <translation>本次运行占用 %1 上 %3 空闲内存中的 %2。更大的批次或更长的样本可能放不下。请设置主机的 max_batch_size。</translation>
    </message>
    <message>
        <source>The run takes %2 of the %3 that are free on %1</source>
        <translation>本次运行占用 %1 上 %3 空闲内存中的 %2</translation>
    </message>
</context>
<context>
    <name>gpu_shared</name>
    <message>
        <source>cuda:%1, %2, is also used by %3. That leaves the run less of its memory and time.</source>
        <translation>cuda:%1（%2）同时被 %3 使用。本次运行可用的显存和时间会因此减少。</translation>
    </message>
</context>
<context>
    <name>gpu_twice</name>
    <message>
        <source>%1 is named twice, but NCCL ranks cannot share a GPU. Name it once, or set ddp.backend to cpu.</source>
        <translation>%1 被指定了两次，但 NCCL rank 不能共用 GPU。请只指定一次，或将 ddp.backend 设为 cpu。</translation>
    </message>
    <message>
        <source>Two hosts name the same GPU, but NCCL ranks cannot share one. Name it once.</source>
        <translation>两台主机指定了同一块 GPU，但 NCCL rank 不能共用 GPU。请只指定一次。</translation>
    </message>
</context>
<context>
    <name>gpu_unsupported</name>
    <message>
        <source>This PyTorch cannot use cuda:%1, %2: %3. Install a build that supports this GPU and its driver, or leave the device out.</source>
        <translation>此 PyTorch 无法使用 cuda:%1（%2）：%3。请安装支持此 GPU 及其驱动的版本，或不使用该设备。</translation>
    </message>
    <message>
        <source>This PyTorch cannot use cuda:%1, %2: %3. The run doesn&apos;t need it.</source>
        <translation>此 PyTorch 无法使用 cuda:%1（%2）：%3。本次运行不需要它。</translation>
    </message>
    <message>
        <source>The PyTorch of %1 is not built for the host&apos;s GPUs.</source>
        <translation>%1 的 PyTorch 不是为该主机的 GPU 构建的。</translation>
    </message>
    <message>
        <source>No build of PyTorch suits driver %1 with GPUs of compute capability %2. CUDA 12 needs driver 525 and capability 5.0, and CUDA 13 needs driver 580 and capability 7.5. Update the driver, or choose the GPUs with CUDA_VISIBLE_DEVICES. If that is empty, the CPU build is installed.</source>
        <translation>没有适合驱动 %1 和计算能力为 %2 的 GPU 的 PyTorch 构建。CUDA 12 需要驱动 525 和计算能力 5.0，CUDA 13 需要驱动 580 和计算能力 7.5。请更新驱动，或用 CUDA_VISIBLE_DEVICES 选择 GPU。若该变量为空，则安装 CPU 构建。</translation>
    </message>
    <message>
        <source>This PyTorch doesn&apos;t support the GPU or its driver: %1. Set the host&apos;s python to a build that does; &apos;paceline runtime install&apos; makes one.</source>
        <translation>此 PyTorch 不支持该 GPU 或其驱动：%1。请将主机的 python 设为支持它的构建；&apos;paceline runtime install&apos; 可以创建一个。</translation>
    </message>
</context>
<context>
    <name>gpus_hidden</name>
    <message>
        <source>CUDA_VISIBLE_DEVICES is %1, which names none of its GPUs, so it trains on the CPU.</source>
        <translation>CUDA_VISIBLE_DEVICES 为 %1，未指向它的任何 GPU，因此它在 CPU 上训练。</translation>
    </message>
</context>
<context>
    <name>gradient_late</name>
    <message>
        <source>%1 got a second gradient after its first had been sent. Reach shared parameters the same way in every step, or checkpoint activations with use_reentrant=False.</source>
        <translation>%1 在第一个梯度发出后又收到了第二个梯度。请在每一步以相同方式使用共享参数，或在激活检查点中使用 use_reentrant=False。</translation>
    </message>
</context>
<context>
    <name>gzip_damaged</name>
    <message>
        <source>%1 cannot be unpacked: %2. Fetch it again.</source>
        <translation>无法解压 %1：%2。请重新获取。</translation>
    </message>
</context>
<context>
    <name>hang</name>
    <message>
        <source>The script took no step in the last %1 before it ended, after step %2.</source>
        <translation>脚本在第 %2 步之后、退出之前的最后 %1 内未训练任何一步。</translation>
    </message>
    <message>
        <source>The script has taken no step for %1, since step %2.</source>
        <translation>自第 %2 步起，脚本已有 %1 未训练任何一步。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has made no progress for %3, in its %4 phase after step %5.</source>
        <translation>%2 上的 rank %1 在第 %5 步后的“%4”环节已有 %3 没有进展。</translation>
    </message>
    <message>
        <source>All ranks have been in one collective for %1, after step %2.</source>
        <translation>第 %2 步后，所有 rank 已在同一次集合通信中停留 %1。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 made no progress for %3 or more, in its %4 phase after step %5.</source>
        <translation>%2 上的 rank %1 在第 %5 步后的“%4”环节曾有至少 %3 没有进展。</translation>
    </message>
    <message>
        <source>Run &apos;paceline logs %3 --rank %4&apos; to see where the rank got stuck. If that work is meant to take so long, raise %1.</source>
        <translation>请运行“paceline logs %3 --rank %4”查看该 rank 卡在何处。如果这项工作本就需要这么久，请调高 %1。</translation>
    </message>
    <message>
        <source>Check whether %3 is swapping or cut off, or whether the rank&apos;s process is suspended. The timeout is set by %1.</source>
        <translation>请检查 %3 是否正在进行内存交换或已断网，或该 rank 的进程是否已被暂停。超时时间由 %1 决定。</translation>
    </message>
    <message>
        <source>Check whether the rank&apos;s process is suspended, or whether %3 is swapping. The timeout is set by %1.</source>
        <translation>请检查该 rank 的进程是否已被暂停，或 %3 是否正在进行内存交换。超时时间由 %1 决定。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has sent no heartbeat for %3. The other ranks have been waiting for it since step %5.</source>
        <translation>%2 上的 rank %1 已有 %3 未发送心跳。其他 rank 自第 %5 步起一直在等待它。</translation>
    </message>
    <message>
        <source>All ranks were stuck in one collective for %3 or more, after step %5.</source>
        <translation>第 %5 步后，所有 rank 曾卡在同一次集合通信中至少 %3。</translation>
    </message>
    <message>
        <source>If evaluating or saving doesn&apos;t explain this, check that all ranks make the same collective calls, and see &apos;paceline logs %1&apos;.</source>
        <translation>如果不是评估或保存所致，请检查所有 rank 的集合通信调用是否一致，并查看“paceline logs %1”。</translation>
    </message>
    <message>
        <source>If evaluating or saving doesn&apos;t explain this, run &apos;paceline logs %1&apos; to see what the script did last.</source>
        <translation>如果不是评估或保存所致，请运行“paceline logs %1”查看脚本最后在做什么。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 sent no heartbeat after step %5. It was declared lost when the run had made no progress for %3.</source>
        <translation>%2 上的 rank %1 在第 %5 步后未再发送心跳。任务停滞 %3 后已将其判定为丢失。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 hung after step %5. It was declared lost when the run had made no progress for %3.</source>
        <translation>%2 上的 rank %1 在第 %5 步后卡住。任务停滞 %3 后已将其判定为丢失。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 hung for %3 in its %4 phase after step %5, and was declared lost.</source>
        <translation>%2 上的 rank %1 在第 %5 步后的“%4”环节卡住了 %3，已被判定为丢失。</translation>
    </message>
</context>
<context>
    <name>hashes_differ</name>
    <message>
        <source>It has Python %1, and %2 has %3. They put a set of strings in different orders, so classes that are numbered from a set would differ. Sort such a set, or use Python 3.11 or newer on every host.</source>
        <translation>它的 Python 为 %1，而 %2 的为 %3。两者对字符串集合的排列顺序不同，因此按集合编号的类别会不一致。请对此类集合排序，或在所有主机上使用 Python 3.11 或更新版本。</translation>
    </message>
</context>
<context>
    <name>hashing_model</name>
    <message>
        <source>Checking the model&apos;s files</source>
        <translation>正在检查模型的文件</translation>
    </message>
</context>
<context>
    <name>holds_ranks</name>
    <message>
        <source>This machine holds ranks, so the run pauses whenever it sleeps or leaves the network. If it is a laptop, leave it out of the hosts.</source>
        <translation>本机上有 rank，因此本机休眠或断网时任务会暂停。如果本机是笔记本电脑，请勿将其列为主机。</translation>
    </message>
</context>
<context>
    <name>holds_run</name>
    <message>
        <source>%1 holds another run, %2. Delete or move that one first.</source>
        <translation>%1 中已有另一个任务 %2。请先删除或移走该任务。</translation>
    </message>
</context>
<context>
    <name>hook_lost</name>
    <message>
        <source>Before the resume, %1 had a gradient hook that is now missing. A checkpoint can&apos;t hold a hook: register it in model(), or again in load_state_dict().</source>
        <translation>恢复之前，%1 有一个梯度钩子，现在已缺失。检查点无法保存钩子：请在 model() 中注册，或在 load_state_dict() 中重新注册。</translation>
    </message>
</context>
<context>
    <name>hook_runs_twice</name>
    <message>
        <source>loss() leaves a gradient on %1, whose hook would then change it twice. Return the sum of your losses, and call no backward().</source>
        <translation>loss() 在 %1 上留下了梯度，其钩子会因此修改它两次。请返回各项损失之和，不要调用 backward()。</translation>
    </message>
</context>
<context>
    <name>host_error</name>
    <message>
        <source>The host refused an operation: %1. Check its paths, permissions and free space.</source>
        <translation>主机拒绝了一项操作：%1。请检查其路径、权限和可用空间。</translation>
    </message>
</context>
<context>
    <name>host_key_changed</name>
    <message>
        <source>A host key on the way to %1 has changed, or is revoked: %3. Someone may be posing as the host. If a change is expected, remove the old key with ssh-keygen -R.</source>
        <translation>通往 %1 的途中有主机密钥已更改或已吊销：%3。可能有人在冒充该主机。如果更改在预期之内，请用 ssh-keygen -R 删除旧密钥。</translation>
    </message>
    <message>
        <source>The host key of %1 has changed: it is now %2. Someone may be posing as the host. If the change is expected, remove the old key from %3.</source>
        <translation>%1 的主机密钥已更改，现为 %2。可能有人在冒充该主机。如果更改在预期之内，请从 %3 中删除旧密钥。</translation>
    </message>
</context>
<context>
    <name>host_key_type</name>
    <message>
        <source>%1 offers a host key, %2, of another type than the one in %3. Log in once with ssh to check and add it.</source>
        <translation>%1 提供的主机密钥 %2 与 %3 中的类型不同。请用 ssh 登录一次，核对并添加该密钥。</translation>
    </message>
</context>
<context>
    <name>host_key_unknown</name>
    <message>
        <source>A host key on the way to %1 is unknown, and was not accepted: %2. If it is the right one, accept it where Paceline can ask: on a terminal, or in the window.</source>
        <translation>通往 %1 的途中有未知的主机密钥，且未被接受：%2。如果密钥无误，请在 Paceline 能询问你的地方（终端或窗口）接受它。</translation>
    </message>
    <message>
        <source>A host key on the way to %1 is unknown: %2 Log in once with ssh, and accept it.</source>
        <translation>通往 %1 的途中有未知的主机密钥：%2 请用 ssh 登录一次并接受它。</translation>
    </message>
    <message>
        <source>The host key of %1 is unknown: %2. Log in once with ssh, check that it shows this fingerprint, and accept it.</source>
        <translation>%1 的主机密钥未知：%2。请用 ssh 登录一次，确认显示的是此指纹后再接受。</translation>
    </message>
</context>
<context>
    <name>host_name_saved</name>
    <message>
        <source>Another saved host is named &apos;%1&apos;. Choose another name.</source>
        <translation>已有名为“%1”的已保存主机。请换一个名称。</translation>
    </message>
</context>
<context>
    <name>host_name_taken</name>
    <message>
        <source>Two hosts are named &apos;%1&apos;. Give each its own name.</source>
        <translation>有两台主机都名为“%1”。请分别命名。</translation>
    </message>
</context>
<context>
    <name>host_saved</name>
    <message>
        <source>This host is saved already, as &apos;%1&apos;. Edit that one.</source>
        <translation>此主机已保存为“%1”。请编辑该主机。</translation>
    </message>
</context>
<context>
    <name>host_silent</name>
    <message>
        <source>Its host has not answered for %1 s, and the other ranks wait for it. Check that it is up, and its network.</source>
        <translation>其主机已有 %1 秒无响应，其他 rank 正在等待。请检查主机是否在运行，以及其网络。</translation>
    </message>
</context>
<context>
    <name>host_slows</name>
    <message>
        <source>It would slow the run: without it, these settings would do about %1 samples/s. Leave it out, or choose another policy.</source>
        <translation>它会拖慢任务：不用它时，当前设置约可达 %1 样本/秒。请将其去掉，或选择其他策略。</translation>
    </message>
</context>
<context>
    <name>hosts_damaged</name>
    <message>
        <source>%1 is not a list of saved hosts, and is left as it is. Correct or remove it.</source>
        <translation>%1 不是已保存主机的列表，未作改动。请更正或删除。</translation>
    </message>
</context>
<context>
    <name>hosts_locked</name>
    <message>
        <source>Cannot lock %1. Check that its folder is writable, and try again.</source>
        <translation>无法锁定 %1。请确认其所在文件夹可写，然后重试。</translation>
    </message>
</context>
<context>
    <name>hosts_newer</name>
    <message>
        <source>%1 was written by a newer Paceline, and is left as it is. Upgrade to use its hosts.</source>
        <translation>%1 由更新版本的 Paceline 写入，未作改动。请升级后再使用其中的主机。</translation>
    </message>
</context>
<context>
    <name>hub_refused</name>
    <message>
        <source>The Hugging Face Hub doesn&apos;t accept the token for %1. Run &apos;hf auth login&apos; again, or correct HF_TOKEN.</source>
        <translation>Hugging Face Hub 不接受用于 %1 的访问令牌。请重新运行“hf auth login”，或更正 HF_TOKEN。</translation>
    </message>
    <message>
        <source>The Hugging Face Hub has refused to supply %1: %2.</source>
        <translation>Hugging Face Hub 拒绝提供 %1：%2。</translation>
    </message>
    <message>
        <source>The access token has an invalid character. Run &apos;hf auth login&apos; again, or correct HF_TOKEN.</source>
        <translation>访问令牌含有无效字符。请重新运行“hf auth login”，或更正 HF_TOKEN。</translation>
    </message>
</context>
<context>
    <name>hub_unreachable</name>
    <message>
        <source>It can&apos;t download the model, and neither can this machine. %1</source>
        <translation>它无法下载模型，本机也无法下载。%1</translation>
    </message>
    <message>
        <source>The Hugging Face Hub is out of reach (%2), and %1 has not been downloaded before. Check the network, HF_ENDPOINT and HF_HUB_OFFLINE, or give a folder with the model.</source>
        <translation>无法连接 Hugging Face Hub（%2），且此前未下载过 %1。请检查网络、HF_ENDPOINT 和 HF_HUB_OFFLINE，或指定存有该模型的文件夹。</translation>
    </message>
</context>
<context>
    <name>import</name>
    <message>
        <source>Not carried over: commands.%1. If it is a preset, import it with --preset.</source>
        <translation>未导入：commands.%1。如果它是预设，请用 --preset 导入。</translation>
    </message>
    <message>
        <source>Not carried over: %1. %2</source>
        <translation>未导入：%1。%2</translation>
    </message>
    <message>
        <source>Not carried over: %1: %2. It names a program; give the run file a workload.</source>
        <translation>未导入：%1: %2。它指定的是程序；请在任务文件中提供 workload。</translation>
    </message>
    <message>
        <source>Not carried over: %1: %2</source>
        <translation>未导入：%1: %2</translation>
    </message>
    <message>
        <source>Not carried over: %1 of %2</source>
        <translation>未导入：%2 的 %1</translation>
    </message>
    <message>
        <source>Slots are taken for GPUs. For ranks on the CPU, change the hosts&apos; devices.</source>
        <translation>槽位被视为 GPU。如需在 CPU 上运行 rank，请修改主机的 devices。</translation>
    </message>
</context>
<context>
    <name>input_size</name>
    <message>
        <source>%1 is %2, but the input has %3. Correct it, or leave it out to infer it.</source>
        <translation>%1 为 %2，但输入为 %3。请更正，或省略该项以自动推断。</translation>
    </message>
</context>
<context>
    <name>inside_data</name>
    <message>
        <source>The run&apos;s own files would become part of the data. Choose a folder outside %1.</source>
        <translation>任务自身的文件会成为数据的一部分。请选择 %1 之外的文件夹。</translation>
    </message>
</context>
<context>
    <name>installing</name>
    <message>
        <source>Installing %1</source>
        <translation>正在安装 %1</translation>
    </message>
    <message>
        <source>Installing: %1</source>
        <translation>正在安装：%1</translation>
    </message>
    <message>
        <source>Going on without micromamba. %1</source>
        <translation>将不使用 micromamba 继续。%1</translation>
    </message>
</context>
<context>
    <name>internal_command</name>
    <message>
        <source>Paceline starts this command itself. Use run or resume.</source>
        <translation>此命令由 Paceline 自行启动。请使用 run 或 resume。</translation>
    </message>
</context>
<context>
    <name>internal_error</name>
    <message>
        <source>The schedule&apos;s passes wait for each other.</source>
        <translation>调度中的各次传播在互相等待。</translation>
    </message>
    <message>
        <source>Paceline failed unexpectedly: %1</source>
        <translation>Paceline 意外出错：%1</translation>
    </message>
</context>
<context>
    <name>invalid</name>
    <message>
        <source>The run file has problems, so no host was contacted. See &apos;paceline validate&apos;.</source>
        <translation>任务文件有问题，因此未连接任何主机。请查看“paceline validate”。</translation>
    </message>
</context>
<context>
    <name>join_shapes</name>
    <message>
        <source>%1 cannot join %2 and %3. Make their sizes agree.</source>
        <translation>%1 无法合并 %2 和 %3。请使两者大小一致。</translation>
    </message>
</context>
<context>
    <name>kernel_too_large</name>
    <message>
        <source>A %1 kernel does not fit an input of %2. Shrink it or pad.</source>
        <translation>%1 的核超出了 %2 的输入。请缩小核或添加填充。</translation>
    </message>
</context>
<context>
    <name>key_taken</name>
    <message>
        <source>There is an entry &apos;%1&apos; already. Choose another name.</source>
        <translation>已有名为“%1”的项。请换一个名称。</translation>
    </message>
</context>
<context>
    <name>label_range</name>
    <message>
        <source>%1 has the label %2, but the model has outputs only for the classes 0 to %3. Give the last layer an output for each class, and number classes from 0.</source>
        <translation>%1 含有标签 %2，但模型只有类别 0 至 %3 的输出。请让最后一层为每个类别提供一个输出，并从 0 开始为类别编号。</translation>
    </message>
</context>
<context>
    <name>labels_not_classes</name>
    <message>
        <source>The labels are not whole numbers. Use the mse loss.</source>
        <translation>标签不是整数。请使用 mse 损失。</translation>
    </message>
</context>
<context>
    <name>last_host</name>
    <message>
        <source>A run needs at least one device. Tick another first.</source>
        <translation>任务至少需要一个设备。请先勾选另一个。</translation>
    </message>
</context>
<context>
    <name>last_step</name>
    <message>
        <source>The data has ended at step %1</source>
        <translation>数据已在第 %1 步结束</translation>
    </message>
    <message>
        <source>The run ends early, at step %1</source>
        <translation>任务在第 %1 步提前结束</translation>
    </message>
</context>
<context>
    <name>late</name>
    <message>
        <source>It has kept the others waiting for over %1 s; its phase is %2. Check its host&apos;s load, or raise ddp.snapshot_timeout if that is as expected.</source>
        <translation>它已让其他 rank 等待超过 %1 秒；当前环节为“%2”。请检查其主机的负载；如属正常，请调高 ddp.snapshot_timeout。</translation>
    </message>
    <message>
        <source>It has kept the others waiting for over %1 s, and has gone silent; its last phase was %2. Check that its process runs and its host responds.</source>
        <translation>它已让其他 rank 等待超过 %1 秒，且不再响应；最后所处环节为“%2”。请检查其进程是否在运行、其主机是否有响应。</translation>
    </message>
</context>
<context>
    <name>launched</name>
    <message>
        <source>Starting the script&apos;s ranks: %1</source>
        <translation>正在启动脚本的 rank：%1 个</translation>
    </message>
    <message>
        <source>Starting the ranks: %1 over %2, global batch %3</source>
        <translation>正在启动 %1 个 rank，使用 %2，全局批大小 %3</translation>
    </message>
</context>
<context>
    <name>layer_input_unknown</name>
    <message>
        <source>No earlier layer is named &apos;%1&apos;. Give the layer you mean that name.</source>
        <translation>前面没有名为“%1”的层。请为所指的层设置该名称。</translation>
    </message>
</context>
<context>
    <name>layer_join</name>
    <message>
        <source>%1 joins layers once: name two or more in inputs, and don&apos;t repeat it.</source>
        <translation>%1 用于一次性合并多个层：请在 inputs 中指定至少两个层，且不要重复此层。</translation>
    </message>
</context>
<context>
    <name>layer_name</name>
    <message>
        <source>&apos;%1&apos; cannot name a layer. Use letters, digits and _, with no digit first.</source>
        <translation>“%1”不能用作层名。请使用字母、数字和 _，且不以数字开头。</translation>
    </message>
</context>
<context>
    <name>layer_name_needed</name>
    <message>
        <source>Other layers take &apos;%1&apos; by its name, so it needs one.</source>
        <translation>其他层通过名称引用“%1”，因此它必须有名称。</translation>
    </message>
</context>
<context>
    <name>layer_name_taken</name>
    <message>
        <source>Two layers are named &apos;%1&apos;. Rename one.</source>
        <translation>有两个层都名为“%1”。请重命名其中一个。</translation>
    </message>
</context>
<context>
    <name>layer_one_input</name>
    <message>
        <source>%1 takes one input. Join several with an add or concat layer first.</source>
        <translation>%1 只接受一个输入。多个输入请先用 add 或 concat 层合并。</translation>
    </message>
</context>
<context>
    <name>layer_option_missing</name>
    <message>
        <source>A %1 layer needs %2.</source>
        <translation>%1 层需要 %2。</translation>
    </message>
</context>
<context>
    <name>layer_unused</name>
    <message>
        <source>Nothing takes this layer&apos;s output. Connect or remove it.</source>
        <translation>此层的输出未被使用。请连接或删除此层。</translation>
    </message>
</context>
<context>
    <name>left_alone</name>
    <message>
        <source>It was left without peers and supervisor, so it saved and ended.</source>
        <translation>它与其他 rank 和监管进程都失去了联系，因此已保存并退出。</translation>
    </message>
</context>
<context>
    <name>left_out</name>
    <message>
        <source>It cannot be reached, so the run goes on without it until it is back.</source>
        <translation>无法连接到它，在它恢复之前，任务将在没有它的情况下继续。</translation>
    </message>
</context>
<context>
    <name>left_unsaved</name>
    <message>
        <source>It was left without its peers, and could not save without them. Resuming goes on from the last checkpoint.</source>
        <translation>它与其他 rank 失去了联系，无法单独保存。恢复任务时将从上一个检查点继续。</translation>
    </message>
</context>
<context>
    <name>link</name>
    <message>
        <source>Let the script accumulate gradients under no_sync(), or train the model as a Python workload, which can average less often.</source>
        <translation>请让脚本在 no_sync() 下累积梯度，或将模型改为 Python 工作负载，以降低求平均的频率。</translation>
    </message>
    <message>
        <source>To average less often, set %1 to %2.</source>
        <translation>要降低求平均的频率，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>To send half as much, set %1 to %2.</source>
        <translation>要将发送量减半，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>Use a faster network, or fewer hosts in %1.</source>
        <translation>请使用更快的网络，或减少 %1 中的主机。</translation>
    </message>
    <message>
        <source>The run is bound by averaging, which takes %1 of the ranks&apos; time although they are on one host.</source>
        <translation>任务的瓶颈在求平均：尽管各 rank 在同一台主机上，它仍占其时间的 %1。</translation>
    </message>
    <message>
        <source>Use larger batches, or fewer devices in %1.</source>
        <translation>请使用更大的批次，或在 %1 中减少设备。</translation>
    </message>
    <message>
        <source>To overlap the all-reduce with training, set %1 to %2.</source>
        <translation>要让 all-reduce 与训练重叠进行，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>Use %1 to cut the model where its activations are small.</source>
        <translation>请用 %1 在激活值较小处划分模型。</translation>
    </message>
    <message>
        <source>Use %1 to cut the model where its activations are small, and keep the ranks that share a layer on one host.</source>
        <translation>请用 %1 在激活值较小处划分模型，并将分担同一层的 rank 放在同一台主机上。</translation>
    </message>
    <message>
        <source>The run is bound by communication: passing activations and gradients between the model&apos;s parts keeps every rank idle for at least %1 of the time.</source>
        <translation>任务的瓶颈在通信：在模型各部分之间传递激活值和梯度使每个 rank 至少有 %1 的时间空闲。</translation>
    </message>
    <message>
        <source>The run is bound by the network: averaging takes %1 of the ranks&apos; time.</source>
        <translation>任务的瓶颈在网络：求平均占各 rank 时间的 %1。</translation>
    </message>
    <message>
        <source>The run is bound by the relay on %1, which encrypts its traffic: communication takes %2 of the ranks&apos; time, and the relay is busy for %3.</source>
        <translation>任务的瓶颈在 %1 上负责加密流量的中继：通信占各 rank 时间的 %2，中继的繁忙时间占 %3。</translation>
    </message>
    <message>
        <source>%1 Or, if you trust the network between the hosts, set cluster.network to trusted.</source>
        <translation>%1 或者，如果您信任主机之间的网络，请将 cluster.network 设为 trusted。</translation>
    </message>
    <message>
        <source>%1 Some of its traffic takes a detour through this machine&apos;s SSH connections, which a firewall that is open between the hosts would save.</source>
        <translation>%1 部分流量绕道本机的 SSH 连接；在主机之间开放防火墙即可避免绕道。</translation>
    </message>
</context>
<context>
    <name>link_lost</name>
    <message>
        <source>The host stopped answering. Check the network, and that it is up.</source>
        <translation>主机不再响应。请检查网络以及主机是否在运行。</translation>
    </message>
    <message>
        <source>Paceline&apos;s agent ended on the host: %1. It needs Python 3.8 or newer, and a workdir that it can write to.</source>
        <translation>Paceline 的代理已在主机上退出：%1。它需要 Python 3.8 或更高版本，以及可写的 workdir。</translation>
    </message>
    <message>
        <source>The connection was lost. Its ranks go on, and Paceline keeps trying to reach them. %1</source>
        <translation>连接已断开。其 rank 仍在继续，Paceline 会持续尝试重连。%1</translation>
    </message>
</context>
<context>
    <name>little_split</name>
    <message>
        <source>Only %1 of %2 parameters are split; each rank has a copy of the rest. Use stages, or linear layers whose sizes are multiples of tp_size.</source>
        <translation>%2 个参数中只有 %1 个被切分，其余参数每个 rank 各存一份。请使用阶段，或使用大小为 tp_size 倍数的线性层。</translation>
    </message>
</context>
<context>
    <name>loader_lost</name>
    <message>
        <source>A loader process ended, perhaps for lack of memory. See the rank&apos;s log, or lower training.loader_workers.</source>
        <translation>一个加载进程已退出，可能是内存不足。请查看该 rank 的日志，或调低 training.loader_workers。</translation>
    </message>
</context>
<context>
    <name>located</name>
    <message>
        <source>Rank %1 on %2: %3</source>
        <translation>%2 上的 rank %1：%3</translation>
    </message>
    <message>
        <source>Host %1: %2</source>
        <translation>主机 %1：%2</translation>
    </message>
    <message>
        <source>Rank %1: %2</source>
        <translation>Rank %1：%2</translation>
    </message>
</context>
<context>
    <name>logged_in</name>
    <message>
        <source>Logged in to %3: %1, %2 of memory</source>
        <translation>已登录 %3：%1，内存 %2</translation>
    </message>
    <message>
        <source>This machine: %1, %2 of memory</source>
        <translation>本机：%1，内存 %2</translation>
    </message>
</context>
<context>
    <name>login_refused</name>
    <message>
        <source>%1 got no answer to &quot;%2&quot;. To be asked, launch from a terminal or the window; or add your key there with ssh-copy-id.</source>
        <translation>%1 的提问“%2”未得到回答。如需接受询问，请从终端或窗口启动；或用 ssh-copy-id 将你的密钥添加到该主机。</translation>
    </message>
    <message>
        <source>The login to %1 was refused: %2 Check the password, add your key there with ssh-copy-id, or load it with ssh-add.</source>
        <translation>登录 %1 被拒绝：%2 请检查密码，用 ssh-copy-id 将你的密钥添加到该主机，或用 ssh-add 加载密钥。</translation>
    </message>
    <message>
        <source>%1 refused the login as %2 (keys tried: [%3]). Add your key there with ssh-copy-id, and load one that has a passphrase with ssh-add.</source>
        <translation>%1 拒绝以 %2 身份登录（已尝试的密钥：[%3]）。请用 ssh-copy-id 将你的密钥添加到该主机；带口令的密钥请用 ssh-add 加载。</translation>
    </message>
</context>
<context>
    <name>manifest_mismatch</name>
    <message>
        <source>The %1 files of %2 have the hash %3, not the one in workload.dataset.manifest_hash. Restore the data, or change the hash.</source>
        <translation>%2 中 %1 个文件的哈希为 %3，与 workload.dataset.manifest_hash 不符。请还原数据，或修改哈希。</translation>
    </message>
</context>
<context>
    <name>many_labels</name>
    <message>
        <source>%1 records have %2 different labels, too many to learn. Check workload.fine_tune.label_column.</source>
        <translation>%1 条记录有 %2 种不同的标签，多到无法学习。请检查 workload.fine_tune.label_column。</translation>
    </message>
</context>
<context>
    <name>mark</name>
    <message>
        <source>Rank %1 was lost</source>
        <translation>Rank %1 失联</translation>
    </message>
</context>
<context>
    <name>media_full</name>
    <message>
        <source>From step %1 on, no texts or images are kept, as they have filled their space. Log smaller images.</source>
        <translation>文本和图像的空间已用完，从第 %1 步起不再保留。请记录更小的图像。</translation>
    </message>
</context>
<context>
    <name>media_gone</name>
    <message>
        <source>This can no longer be read from %1.</source>
        <translation>已无法从 %1 读取此内容。</translation>
    </message>
</context>
<context>
    <name>media_image_scaled</name>
    <message>
        <source>The image &apos;%1&apos; is scaled down, as any other of over %2 pixels a side, or over %3 MB as a PNG.</source>
        <translation>图像“%1”已被缩小；凡边长超过 %2 像素或存为 PNG 后超过 %3 MB 的图像都会如此。</translation>
    </message>
</context>
<context>
    <name>media_names</name>
    <message>
        <source>Texts and images may have %1 names, so &apos;%2&apos; and further ones are left out. Keep the step out of the name, as it is recorded anyway.</source>
        <translation>文本和图像最多可有 %1 个名称，因此“%2”及之后的新名称会被略去。请勿把步数写进名称，步数本来就会记录。</translation>
    </message>
</context>
<context>
    <name>media_text_cut</name>
    <message>
        <source>The text &apos;%1&apos; is cut off after %2 characters, as any other that is longer.</source>
        <translation>文本“%1”在 %2 个字符后被截断；凡超过此长度的文本都会如此。</translation>
    </message>
</context>
<context>
    <name>media_thinned</name>
    <message>
        <source>From step %1 on, only some steps&apos; texts and images are kept, to bound the run&apos;s size. Log less often, or smaller images.</source>
        <translation>为限制任务的大小，从第 %1 步起只保留部分步的文本和图像。请降低记录频率，或记录更小的图像。</translation>
    </message>
</context>
<context>
    <name>media_unreadable</name>
    <message>
        <source>The text or image &apos;%1&apos; is left out: %2.</source>
        <translation>已略去文本或图像“%1”：%2。</translation>
    </message>
</context>
<context>
    <name>memory_tight</name>
    <message>
        <source>Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for activations, and has %3 GB. Use smaller batches or micro-batches.</source>
        <translation>Rank %1 很可能内存不足：约需 %2 GB（主要用于激活值），但只有 %3 GB。请使用更小的批次或微批次。</translation>
    </message>
    <message>
        <source>Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for weights and optimiser, and has %3 GB. Use more stages, or a larger tp_size.</source>
        <translation>Rank %1 很可能内存不足：约需 %2 GB（主要用于权重和优化器），但只有 %3 GB。请增加阶段数，或增大 tp_size。</translation>
    </message>
</context>
<context>
    <name>micro_batches</name>
    <message>
        <source>This is %1, but a replica takes %2 samples at a time. Lower it, or raise the batch size.</source>
        <translation>此值为 %1，但一个副本每次只处理 %2 个样本。请调低此值，或增大批大小。</translation>
    </message>
    <message>
        <source>The interleaved schedule on %1 ranks needs a multiple of %1, not %2.</source>
        <translation>在 %1 个 rank 上使用 interleaved 调度时，此值须为 %1 的倍数，而不是 %2。</translation>
    </message>
</context>
<context>
    <name>missing</name>
    <message>
        <source>A model needs data: name the folder with its files.</source>
        <translation>模型需要数据：请指定数据文件所在的文件夹。</translation>
    </message>
    <message>
        <source>The step schedule needs this: give a number of steps.</source>
        <translation>step 调度需要此项：请给出步数。</translation>
    </message>
    <message>
        <source>Give both slow_rank and ratio, such as {slow_rank: 1, ratio: 3}.</source>
        <translation>请同时给出 slow_rank 和 ratio，如 {slow_rank: 1, ratio: 3}。</translation>
    </message>
    <message>
        <source>This is needed: give %1.</source>
        <translation>此项必填，应为：%1。</translation>
    </message>
    <message>
        <source>This is needed: give the script&apos;s path.</source>
        <translation>此项必填：请给出脚本的路径。</translation>
    </message>
    <message>
        <source>A hash needs data: give the data set&apos;s root.</source>
        <translation>有数据才能使用哈希：请给出数据集的 root。</translation>
    </message>
    <message>
        <source>The interleaved schedule needs this: give a number.</source>
        <translation>interleaved 调度需要此项：请给出一个数值。</translation>
    </message>
    <message>
        <source>This is needed: give a JSONL, JSON, CSV or Parquet file, or a folder of such files.</source>
        <translation>此项必填，应为：JSONL、JSON、CSV 或 Parquet 文件，或存有此类文件的文件夹。</translation>
    </message>
    <message>
        <source>This is needed: give a model&apos;s name on the hub, or its folder.</source>
        <translation>此项必填，应为：模型在 Hub 上的名称，或其文件夹。</translation>
    </message>
</context>
<context>
    <name>missing_space</name>
    <message>
        <source>Put a space after the colon.</source>
        <translation>请在冒号后加一个空格。</translation>
    </message>
</context>
<context>
    <name>mixed_up</name>
    <message>
        <source>The plan would give operation %2 of member %1 the wrong tensor.</source>
        <translation>该计划会把错误的张量传给成员 %1 的操作 %2。</translation>
    </message>
</context>
<context>
    <name>mode_conflict</name>
    <message>
        <source>This means %1: %2, which contradicts %3. Remove one of the two.</source>
        <translation>这相当于 %1: %2，与 %3 冲突。请删除其中一个。</translation>
    </message>
</context>
<context>
    <name>model_from_cache</name>
    <message>
        <source>The Hugging Face Hub didn&apos;t supply %1, so the run uses the copy that was downloaded earlier. It may not be the newest.</source>
        <translation>Hugging Face Hub 未提供 %1，因此任务使用之前下载的拷贝。它可能不是最新版本。</translation>
    </message>
</context>
<context>
    <name>model_gated</name>
    <message>
        <source>%1 is gated. Accept its terms on its page of the Hugging Face Hub. Then log in on this machine with &apos;hf auth login&apos;, or set HF_TOKEN.</source>
        <translation>%1 是受限（gated）模型。请在其 Hugging Face Hub 页面上接受条款，然后在本机用“hf auth login”登录，或设置 HF_TOKEN。</translation>
    </message>
</context>
<context>
    <name>model_not_cached</name>
    <message>
        <source>%1 has not been downloaded.</source>
        <translation>%1 尚未下载。</translation>
    </message>
</context>
<context>
    <name>model_not_found</name>
    <message>
        <source>There is no folder %1, and the Hugging Face Hub shows no such model. Check the name. For a private model, log in on this machine with &apos;hf auth login&apos;, or set HF_TOKEN.</source>
        <translation>没有文件夹 %1，Hugging Face Hub 上也找不到该模型。请检查名称。如果是私有模型，请在本机用“hf auth login”登录，或设置 HF_TOKEN。</translation>
    </message>
</context>
<context>
    <name>model_revision</name>
    <message>
        <source>The pretrained model is %1 at the commit %2</source>
        <translation>预训练模型为 %1，commit 为 %2</translation>
    </message>
    <message>
        <source>All hosts load %1 at the commit %2</source>
        <translation>所有主机都加载 %1 的 commit %2</translation>
    </message>
</context>
<context>
    <name>model_too_large</name>
    <message>
        <source>The model passes %1 parameters or outputs here. Shrink it.</source>
        <translation>模型的参数或输出数量在此处超过了 %1。请缩小模型。</translation>
    </message>
</context>
<context>
    <name>more_problems</name>
    <message>
        <source>There are %1 more problems.</source>
        <translation>另有 %1 个问题。</translation>
    </message>
</context>
<context>
    <name>nccl_failed</name>
    <message>
        <source>NCCL failed a trial all-reduce over the private network: %1. If you trust the network between the hosts, set cluster.network to trusted.</source>
        <translation>NCCL 在私有网络上的试验性 all-reduce 失败：%1。如果您信任主机之间的网络，请将 cluster.network 设为 trusted。</translation>
    </message>
    <message>
        <source>NCCL failed a trial all-reduce over the private network, so the run uses Gloo: %1. If you trust the network between the hosts, cluster.network: trusted may let NCCL work.</source>
        <translation>NCCL 在私有网络上的试验性 all-reduce 失败，因此任务改用 Gloo：%1。如果您信任主机之间的网络，cluster.network: trusted 或许能让 NCCL 正常工作。</translation>
    </message>
</context>
<context>
    <name>nccl_needs_gpus</name>
    <message>
        <source>NCCL needs a GPU for every rank, but %1 of %2 are on the CPU. Use auto, or only cuda devices.</source>
        <translation>NCCL 要求每个 rank 都有 GPU，但 %2 个 rank 中有 %1 个在 CPU 上。请使用 auto，或只用 cuda 设备。</translation>
    </message>
</context>
<context>
    <name>nccl_unusable</name>
    <message>
        <source>%1 of %2 is a MIG instance, which NCCL doesn&apos;t support.</source>
        <translation>%2 的 %1 是 MIG 实例，NCCL 不支持。</translation>
    </message>
    <message>
        <source>%1 has NCCL %2, but %3 has NCCL %4, and NCCL refuses any difference. Install the same build of PyTorch on all hosts.</source>
        <translation>%1 的 NCCL 是 %2，而 %3 的是 %4，NCCL 不接受任何版本差异。请在所有主机上安装相同的 PyTorch 构建。</translation>
    </message>
    <message>
        <source>The run uses Gloo, which is slower than NCCL. %1</source>
        <translation>本次运行使用 Gloo，它比 NCCL 慢。%1</translation>
    </message>
    <message>
        <source>The script can use only Gloo. %1</source>
        <translation>脚本只能使用 Gloo。%1</translation>
    </message>
    <message>
        <source>%1 With ddp.backend: auto, the run uses Gloo.</source>
        <translation>%1 使用 ddp.backend: auto 时，运行会改用 Gloo。</translation>
    </message>
</context>
<context>
    <name>needs_image</name>
    <message>
        <source>%1 needs channels x height x width, but gets %2. Put it before flatten or linear.</source>
        <translation>%1 需要“通道 x 高 x 宽”的输入，但得到的是 %2。请将它放在 flatten 或 linear 之前。</translation>
    </message>
</context>
<context>
    <name>needs_restart</name>
    <message>
        <source>The ranks would need other addresses.</source>
        <translation>各 rank 需要改用其他地址。</translation>
    </message>
    <message>
        <source>The ranks would need another plan.</source>
        <translation>各 rank 需要改用其他计划。</translation>
    </message>
    <message>
        <source>The ranks would need another backend.</source>
        <translation>各 rank 需要改用其他后端。</translation>
    </message>
    <message>
        <source>The ranks would need another precision.</source>
        <translation>各 rank 将需要另一种精度。</translation>
    </message>
</context>
<context>
    <name>needs_sequence</name>
    <message>
        <source>%1 needs length x features, but gets %2. Put it after embedding or linear.</source>
        <translation>%1 需要“长度 x 特征”的输入，但得到的是 %2。请将它放在 embedding 或 linear 之后。</translation>
    </message>
</context>
<context>
    <name>needs_validation</name>
    <message>
        <source>There is no validation data, so training.patience has no effect.</source>
        <translation>没有验证数据，因此 training.patience 不起作用。</translation>
    </message>
    <message>
        <source>This follows training.best_metric, which is none. Name a validation metric there.</source>
        <translation>此项依据 training.best_metric，而其值为 none。请在该设置中指定一个验证指标。</translation>
    </message>
    <message>
        <source>This needs validations, which are off. Set training.eval_every or training.eval_every_steps.</source>
        <translation>此项需要验证，但验证已关闭。请设置 training.eval_every 或 training.eval_every_steps。</translation>
    </message>
</context>
<context>
    <name>needs_yes</name>
    <message>
        <source>There is no terminal to ask on, so nothing was deleted. Add --yes.</source>
        <translation>没有可用于确认的终端，因此未删除任何内容。请加上 --yes。</translation>
    </message>
</context>
<context>
    <name>nesterov</name>
    <message>
        <source>Nesterov needs momentum above 0, and no dampening.</source>
        <translation>Nesterov 要求 momentum 大于 0，且不设 dampening。</translation>
    </message>
</context>
<context>
    <name>new_weights</name>
    <message>
        <source>%1 lacks these weights, so they start at random and are trained: %2.</source>
        <translation>%1 缺少以下权重，因此它们将随机初始化并参与训练：%2。</translation>
    </message>
</context>
<context>
    <name>new_work_folder</name>
    <message>
        <source>The script starts in a new working folder here, without the files of earlier attempts. If it is to go on from one of them, stop the run, copy the file into %1, and resume.</source>
        <translation>脚本在这里从新的工作文件夹启动，其中没有之前各次尝试的文件。如果它需要从其中某个文件继续，请停止运行，把该文件复制到 %1，然后恢复运行。</translation>
    </message>
</context>
<context>
    <name>newer_format</name>
    <message>
        <source>%1 has format %2, from a newer Paceline. Upgrade to open it.</source>
        <translation>%1 的格式版本为 %2，来自更新版本的 Paceline。请升级后再打开。</translation>
    </message>
</context>
<context>
    <name>no_address</name>
    <message>
        <source>%1 cannot reach it at %2: %3. None of its addresses (%4) works for all hosts. Ranks connect directly, on any TCP port: open the firewall between the hosts, or join them in a VPN.</source>
        <translation>%1 无法通过 %2 连接到它：%3。它的地址（%4）中没有一个对所有主机都可用。各 rank 直接互连，可能使用任意 TCP 端口：请开放主机之间的防火墙，或将它们接入同一 VPN。</translation>
    </message>
    <message>
        <source>Some hosts are reached only over IPv4, and others only over IPv6. Give them all addresses of one kind.</source>
        <translation>部分主机只能通过 IPv4 访问，其他主机只能通过 IPv6 访问。请为所有主机设置同一类地址。</translation>
    </message>
</context>
<context>
    <name>no_answer</name>
    <message>
        <source>The supervisor of %1 doesn&apos;t answer. Stop the run as the user who started it, on the same machine.</source>
        <translation>%1 的监管进程无响应。请在同一台机器上，以启动该任务的用户身份停止它。</translation>
    </message>
</context>
<context>
    <name>no_best_metric</name>
    <message>
        <source>Validation gives no %1, so no best checkpoint is kept. Set training.best_metric to one of these: %2.</source>
        <translation>验证结果中没有 %1，因此不会保留最佳检查点。请将 training.best_metric 设为以下之一：%2。</translation>
    </message>
</context>
<context>
    <name>no_change</name>
    <message>
        <source>That changes nothing. Give a setting a new value.</source>
        <translation>这不会带来任何变化。请为某项设置指定新值。</translation>
    </message>
</context>
<context>
    <name>no_channel</name>
    <message>
        <source>The host doesn&apos;t run commands: %1. Check that ssh can run one there.</source>
        <translation>主机不执行命令：%1。请检查能否通过 ssh 在该主机上执行命令。</translation>
    </message>
</context>
<context>
    <name>no_chat_template</name>
    <message>
        <source>%1 has no chat template, which these records need. Choose its instruction-tuned version, set workload.fine_tune.chat_template, or give the records as prompt and completion texts.</source>
        <translation>%1 没有这些记录所需的对话模板。请选择它的指令微调版本、设置 workload.fine_tune.chat_template，或以 prompt 和 completion 文本的形式提供记录。</translation>
    </message>
</context>
<context>
    <name>no_checkpoint</name>
    <message>
        <source>%1 has no good checkpoint. By default one is saved every 10 minutes, after each epoch, and on stopping.</source>
        <translation>%1 没有完好的检查点。默认每 10 分钟、每轮结束后以及停止时各保存一次。</translation>
    </message>
    <message>
        <source>A script saves its weights itself. Look in %1.</source>
        <translation>脚本会自行保存权重。请查看 %1。</translation>
    </message>
    <message>
        <source>A script saves its weights itself. What it wrote on SSH hosts is in %2; &apos;paceline fetch %3&apos; brings that up to date.</source>
        <translation>脚本会自行保存权重。它在 SSH 主机上写入的内容位于 %2；“paceline fetch %3”可将其更新到最新。</translation>
    </message>
    <message>
        <source>%1 has no best checkpoint, as none of those that it has kept was validated with %2. Choose last or a step.</source>
        <translation>%1 没有最佳检查点，因为保留的检查点都未用 %2 验证过。请选择 last 或某个步数。</translation>
    </message>
    <message>
        <source>A script saves and loads its checkpoints itself. Leave --checkpoint out.</source>
        <translation>脚本会自行保存和加载检查点。请去掉 --checkpoint。</translation>
    </message>
    <message>
        <source>%1 has no checkpoint yet.</source>
        <translation>%1 还没有检查点。</translation>
    </message>
    <message>
        <source>%1 has no checkpoint of step %2. Choose one of these: %3.</source>
        <translation>%1 没有第 %2 步的检查点。请从以下步数中选择：%3。</translation>
    </message>
</context>
<context>
    <name>no_common_cipher</name>
    <message>
        <source>%1 and libssh have no algorithm in common: %2</source>
        <translation>%1 与 libssh 没有共同支持的算法：%2</translation>
    </message>
</context>
<context>
    <name>no_compiler</name>
    <message>
        <source>It lacks g++ 12 or Python&apos;s headers. Install them, or run &apos;%1&apos;.</source>
        <translation>它缺少 g++ 12 或 Python 头文件。请安装，或运行“%1”。</translation>
    </message>
    <message>
        <source>The host has neither g++ 12 with Python&apos;s headers, nor conda to fetch them. Install either.</source>
        <translation>该主机既没有 g++ 12 和 Python 头文件，也没有可获取它们的 conda。请安装其中之一。</translation>
    </message>
</context>
<context>
    <name>no_cuda</name>
    <message>
        <source>The PyTorch of %1 is built without CUDA, so it cannot use %2. Set the host&apos;s python to a CUDA build, or its devices to cpu.</source>
        <translation>%1 的 PyTorch 不带 CUDA，因此无法使用 %2。请将主机的 python 设为带 CUDA 的版本，或将其 devices 设为 cpu。</translation>
    </message>
    <message>
        <source>The PyTorch of %1 is built without CUDA. Name a CUDA build with --python, or run &apos;paceline runtime install&apos;.</source>
        <translation>%1 的 PyTorch 构建时不含 CUDA。请用 --python 指定 CUDA 构建，或运行 &apos;paceline runtime install&apos;。</translation>
    </message>
</context>
<context>
    <name>no_data</name>
    <message>
        <source>No record has a token to train on within its first %1 tokens. Raise workload.fine_tune.max_length, or shorten the prompts.</source>
        <translation>所有记录的前 %1 个 token 中都没有可训练的 token。请调高 workload.fine_tune.max_length，或缩短 Prompt。</translation>
    </message>
    <message>
        <source>There is no file or folder %1. Correct workload.dataset.root.</source>
        <translation>没有文件或文件夹 %1。请更正 workload.dataset.root。</translation>
    </message>
    <message>
        <source>The folder has only files that are named as validation or test data: %1. Add train to a file&apos;s name.</source>
        <translation>文件夹中只有按验证或测试数据命名的文件：%1。请在某个文件名中加上 train。</translation>
    </message>
    <message>
        <source>%1 has no JSONL, JSON, CSV, TSV or Parquet file. Correct workload.dataset.root.</source>
        <translation>%1 中没有 JSONL、JSON、CSV、TSV 或 Parquet 文件。请更正 workload.dataset.root。</translation>
    </message>
    <message>
        <source>%1 is not named as a JSONL, JSON, CSV, TSV or Parquet file. Unpack it, or save it as one of those.</source>
        <translation>从文件名看，%1 不是 JSONL、JSON、CSV、TSV 或 Parquet 文件。请解压，或另存为其中一种格式。</translation>
    </message>
    <message>
        <source>%1 has no records. Add some, or remove the file.</source>
        <translation>%1 中没有记录。请添加记录，或删除该文件。</translation>
    </message>
</context>
<context>
    <name>no_distributed</name>
    <message>
        <source>This PyTorch is built without torch.distributed. Use another.</source>
        <translation>此 PyTorch 不带 torch.distributed。请换用其他版本。</translation>
    </message>
</context>
<context>
    <name>no_export</name>
    <message>
        <source>%1 trained a built-in model, which Hugging Face&apos;s libraries don&apos;t know. Get its weights with --as model.</source>
        <translation>%1 训练的是内置模型，Hugging Face 的库无法识别。请用 --as model 获取其权重。</translation>
    </message>
    <message>
        <source>What %1 returns has no method export(model, folder). Add one, or get the weights with --as model.</source>
        <translation>%1 返回的对象没有 export(model, folder) 方法。请添加该方法，或用 --as model 获取权重。</translation>
    </message>
</context>
<context>
    <name>no_factory</name>
    <message>
        <source>Name the class or function of %1 that makes the workload.</source>
        <translation>请指定 %1 中用于创建工作负载的类或函数。</translation>
    </message>
    <message>
        <source>There is no module %1. Check workload_factory, module_search_roots, and that nothing excludes it.</source>
        <translation>没有模块 %1。请检查 workload_factory 和 module_search_roots，并确认该模块未被排除。</translation>
    </message>
    <message>
        <source>%1 has no %2. Correct workload_factory.</source>
        <translation>%1 中没有 %2。请更正 workload_factory。</translation>
    </message>
</context>
<context>
    <name>no_font</name>
    <message>
        <source>This machine has no font to draw text with. Install one, such as Debian&apos;s fonts-inter. An HTML report needs none.</source>
        <translation>本机没有可用于绘制文字的字体。请安装一种，如 Debian 的 fonts-inter。HTML 报告不需要字体。</translation>
    </message>
</context>
<context>
    <name>no_full_batch</name>
    <message>
        <source>The %1 training samples don&apos;t fill a global batch of %2. Lower the batch size, or turn training.drop_last off.</source>
        <translation>%1 个训练样本不足以填满大小为 %2 的全局批次。请减小批次大小，或关闭 training.drop_last。</translation>
    </message>
    <message>
        <source>Epoch %1 has %2 samples, which don&apos;t fill a step. Check where the data comes from, or turn training.drop_last off.</source>
        <translation>第 %1 轮只有 %2 个样本，不够一步所需。请检查数据来源，或关闭 training.drop_last。</translation>
    </message>
</context>
<context>
    <name>no_git</name>
    <message>
        <source>git could not list the files of %1, so all that .gitignore matches is left out, even if git tracks it. Make &apos;git ls-files&apos; work there, or name those files in workload.runtime.include.</source>
        <translation>git 无法列出 %1 的文件，因此凡与 .gitignore 匹配的内容都不会复制，即使 git 跟踪了它。请确保“git ls-files”在该处可用，或将这些文件列入 workload.runtime.include。</translation>
    </message>
</context>
<context>
    <name>no_gpu</name>
    <message>
        <source>Cores: %1. No GPU</source>
        <translation>核心数：%1。无 GPU</translation>
    </message>
    <message>
        <source>Cores: %1. nvidia-smi failed: %2</source>
        <translation>核心数：%1。nvidia-smi 失败：%2</translation>
    </message>
</context>
<context>
    <name>no_hosts</name>
    <message>
        <source>The list is empty. Add a host, or remove it to use this machine.</source>
        <translation>列表为空。请添加主机，或删除该列表以使用本机。</translation>
    </message>
</context>
<context>
    <name>no_layers</name>
    <message>
        <source>The model has no layers. Add at least one.</source>
        <translation>模型没有层。请至少添加一层。</translation>
    </message>
</context>
<context>
    <name>no_length</name>
    <message>
        <source>The %1 schedule needs the run&apos;s length, but the data has no __len__. Set training.steps, or choose another schedule.</source>
        <translation>%1 调度需要知道任务的长度，但数据没有 __len__。请设置 training.steps，或选择其他调度。</translation>
    </message>
</context>
<context>
    <name>no_link</name>
    <message>
        <source>The link failed while it was measured: %1</source>
        <translation>测量时链路中断：%1</translation>
    </message>
</context>
<context>
    <name>no_model</name>
    <message>
        <source>The pretrained model&apos;s folder %1 has gone. Put it back.</source>
        <translation>预训练模型的文件夹 %1 已不存在。请将其恢复。</translation>
    </message>
    <message>
        <source>The run began with %1 from the hub, but that name now means the folder %2. Rename the folder.</source>
        <translation>任务开始时用的是 Hub 上的 %1，但该名称现在指向文件夹 %2。请重命名该文件夹。</translation>
    </message>
    <message>
        <source>%1 has no config.json. Give the folder that save_pretrained wrote for a whole model.</source>
        <translation>%1 中没有 config.json。请指定 save_pretrained 为完整模型写出的文件夹。</translation>
    </message>
    <message>
        <source>There is no folder %1. Give a folder, or a name on the hub such as HuggingFaceTB/SmolLM2-135M-Instruct.</source>
        <translation>没有文件夹 %1。请指定文件夹，或 Hub 上的名称，例如 HuggingFaceTB/SmolLM2-135M-Instruct。</translation>
    </message>
    <message>
        <source>%1 is an adapter, and not a whole model. Give its base model, or merge the two first.</source>
        <translation>%1 是 Adapter，不是完整模型。请指定其基座模型，或先将两者合并。</translation>
    </message>
    <message>
        <source>%1 has no config.json. Give a model in the format of transformers.</source>
        <translation>%1 中没有 config.json。请指定 transformers 格式的模型。</translation>
    </message>
    <message>
        <source>%1 has no tokeniser. Save the tokeniser beside the model, with its save_pretrained.</source>
        <translation>%1 没有分词器。请用分词器的 save_pretrained 将其保存到模型所在的位置。</translation>
    </message>
    <message>
        <source>%1 has neither model.safetensors nor pytorch_model.bin. Give a model in the format of transformers.</source>
        <translation>%1 中既没有 model.safetensors，也没有 pytorch_model.bin。请指定 transformers 格式的模型。</translation>
    </message>
    <message>
        <source>The file %2 of %1 is damaged. Get the model again.</source>
        <translation>%1 的文件 %2 已损坏。请重新获取模型。</translation>
    </message>
    <message>
        <source>The file %2 of %1 is only a pointer of Git LFS. Run &apos;git lfs pull&apos; in that folder.</source>
        <translation>%1 的文件 %2 只是 Git LFS 指针。请在该文件夹中运行“git lfs pull”。</translation>
    </message>
    <message>
        <source>%1 lacks %2, a file of its weights. Get the model again.</source>
        <translation>%1 缺少权重文件 %2。请重新获取模型。</translation>
    </message>
</context>
<context>
    <name>no_placement</name>
    <message>
        <source>These places leave no way to cut the %1 layers into %2 contiguous stages. Reorder stage_devices, or leave num_stages out to get a stage wherever the device changes.</source>
        <translation>按这些放置位置，无法将 %1 个层分成 %2 个连续的阶段。请调整 stage_devices 的顺序，或省略 num_stages，以便在设备变化处自动分出阶段。</translation>
    </message>
</context>
<context>
    <name>no_plan</name>
    <message>
        <source>A script divides its work itself, so it has no plan. Use a Python workload.</source>
        <translation>脚本自行分配工作，因此没有计划。请使用 Python 工作负载。</translation>
    </message>
</context>
<context>
    <name>no_plateau</name>
    <message>
        <source>A built-in model has no plateau schedule. Choose another.</source>
        <translation>内置模型不支持 plateau 调度。请选择其他调度。</translation>
    </message>
</context>
<context>
    <name>no_preset</name>
    <message>
        <source>There is no preset %1. The manifest has: %2.</source>
        <translation>没有预设 %1。清单中有：%2。</translation>
    </message>
</context>
<context>
    <name>no_private_network</name>
    <message>
        <source>OpenSSL could not make the run&apos;s keys: %1. Check its configuration, in /etc/ssl/openssl.cnf.</source>
        <translation>OpenSSL 无法生成任务的密钥：%1。请检查 /etc/ssl/openssl.cnf 中的配置。</translation>
    </message>
    <message>
        <source>Its relay could not start: %1. The private network needs a python3 whose ssl module has TLS 1.3. Install one, or set cluster.network to trusted.</source>
        <translation>其中继无法启动：%1。私有网络需要 ssl 模块支持 TLS 1.3 的 python3。请安装一个，或将 cluster.network 设为 trusted。</translation>
    </message>
    <message>
        <source>Its relay doesn&apos;t answer: %1. Check the host&apos;s load.</source>
        <translation>其中继没有响应：%1。请检查主机的负载。</translation>
    </message>
    <message>
        <source>Its architecture, %1, differs from this machine&apos;s, so the private network needs a C++ compiler there. Install g++, or set cluster.network to trusted.</source>
        <translation>其架构 %1 与本机不同，因此私有网络需要该主机上有 C++ 编译器。请安装 g++，或将 cluster.network 设为 trusted。</translation>
    </message>
    <message>
        <source>Its Python has not loaded the private network&apos;s library, which needs glibc and an interpreter that obeys LD_PRELOAD. Choose another python for the host, or set cluster.network to trusted.</source>
        <translation>其 Python 没有加载私有网络的库；该库需要 glibc 和遵循 LD_PRELOAD 的解释器。请为主机选择其他 python，或将 cluster.network 设为 trusted。</translation>
    </message>
    <message>
        <source>%1 belongs to another user. Launch the run again, which takes another folder.</source>
        <translation>%1 属于其他用户。请重新启动任务，届时会使用另一个文件夹。</translation>
    </message>
</context>
<context>
    <name>no_python</name>
    <message>
        <source>There is no interpreter at %1. Correct the host&apos;s python.</source>
        <translation>%1 处没有解释器。请更正主机的 python。</translation>
    </message>
</context>
<context>
    <name>no_route</name>
    <message>
        <source>The other hosts reach it only through a second SSH connection from this machine, which failed. %1</source>
        <translation>其他主机只能通过本机的第二条 SSH 连接访问它，而该连接失败了。%1</translation>
    </message>
    <message>
        <source>It has no route to %1, not even through SSH. Check each host&apos;s address, and the network. %2</source>
        <translation>它没有通往 %1 的路由，通过 SSH 也不行。请检查各主机的 address 和网络。%2</translation>
    </message>
    <message>
        <source>The relay on this machine doesn&apos;t answer: %1</source>
        <translation>本机的中继没有响应：%1</translation>
    </message>
</context>
<context>
    <name>no_run_named</name>
    <message>
        <source>Name a run, or give --tag. &apos;paceline list&apos; shows the runs.</source>
        <translation>请指定任务，或使用 --tag。可用“paceline list”查看任务。</translation>
    </message>
</context>
<context>
    <name>no_source</name>
    <message>
        <source>There is no file at %1. Choose one that exists.</source>
        <translation>%1 处没有文件。请选择已存在的文件。</translation>
    </message>
</context>
<context>
    <name>no_ssh</name>
    <message>
        <source>The ssh program, which reads your SSH configuration, is missing. Install OpenSSH.</source>
        <translation>缺少用于读取 SSH 配置的 ssh 程序。请安装 OpenSSH。</translation>
    </message>
</context>
<context>
    <name>no_such_chart</name>
    <message>
        <source>Nothing has been recorded to make a chart of.</source>
        <translation>没有可用于绘制图表的记录。</translation>
    </message>
    <message>
        <source>There is no chart &apos;%1&apos; to draw. These have data: %2.</source>
        <translation>没有可绘制的图表“%1”。有数据的图表：%2。</translation>
    </message>
    <message>
        <source>&apos;%1&apos; has no value above 0. Leave out --log.</source>
        <translation>“%1”没有大于 0 的值。请去掉 --log。</translation>
    </message>
</context>
<context>
    <name>no_such_core</name>
    <message>
        <source>%1 names a core that isn&apos;t there: the host has %2, from %3. Correct the host&apos;s devices.</source>
        <translation>%1 指定了不存在的核心：主机有 %2 个核心，编号从 %3 开始。请更正主机的 devices。</translation>
    </message>
</context>
<context>
    <name>no_such_device</name>
    <message>
        <source>The run has no device &apos;%1&apos;. Give a rank from 0 to %2, or one of cluster.hosts: %3.</source>
        <translation>任务中没有设备“%1”。请给出 0 至 %2 的 rank，或 cluster.hosts 中的一项：%3。</translation>
    </message>
</context>
<context>
    <name>no_such_entry</name>
    <message>
        <source>&apos;%1&apos; is no entry of this list. Use a number from 0 to %2.</source>
        <translation>“%1”不是此列表中的项。请使用 0 至 %2 的编号。</translation>
    </message>
    <message>
        <source>There is no %1. Choose from what &apos;paceline files&apos; lists.</source>
        <translation>没有 %1。请从“paceline files”列出的内容中选择。</translation>
    </message>
</context>
<context>
    <name>no_such_file</name>
    <message>
        <source>%1 does not exist. Correct the path.</source>
        <translation>%1 不存在。请更正路径。</translation>
    </message>
</context>
<context>
    <name>no_such_gpu</name>
    <message>
        <source>There is no %1: nvidia-smi lists %2 GPUs. Correct the host&apos;s devices.</source>
        <translation>没有 %1：nvidia-smi 列出了 %2 块 GPU。请更正主机的 devices。</translation>
    </message>
    <message>
        <source>There is no %1: CUDA_VISIBLE_DEVICES is &apos;%3&apos;, which leaves %2 GPUs, numbered from 0. Correct the host&apos;s devices, or that variable.</source>
        <translation>没有 %1：CUDA_VISIBLE_DEVICES 为 &apos;%3&apos;，只剩 %2 个 GPU，从 0 开始编号。请更正主机的 devices 或该变量。</translation>
    </message>
</context>
<context>
    <name>no_such_layer</name>
    <message>
        <source>There is no layer %1.</source>
        <translation>没有层 %1。</translation>
    </message>
    <message>
        <source>There is no layer &apos;%1&apos;. Give a number from 0 to %2, or name the layer.</source>
        <translation>没有层“%1”。请给出 0 至 %2 的编号，或为该层命名。</translation>
    </message>
    <message>
        <source>There is no layer &apos;%1&apos;. Give a number from 0 to %2, or a name: %3.</source>
        <translation>没有层“%1”。请给出 0 至 %2 的编号，或以下名称之一：%3。</translation>
    </message>
</context>
<context>
    <name>no_such_rank</name>
    <message>
        <source>There is no rank %1. Choose from 0 to %2.</source>
        <translation>没有 rank %1。请在 0 至 %2 中选择。</translation>
    </message>
</context>
<context>
    <name>no_such_run</name>
    <message>
        <source>There is no run %1. &apos;paceline list&apos; shows the runs.</source>
        <translation>没有任务 %1。可用“paceline list”查看任务。</translation>
    </message>
    <message>
        <source>There is no run %1. Did you mean %2?</source>
        <translation>没有任务 %1。是否想输入 %2？</translation>
    </message>
</context>
<context>
    <name>no_such_source</name>
    <message>
        <source>There is no file %1. Correct the path.</source>
        <translation>没有文件 %1。请更正路径。</translation>
    </message>
    <message>
        <source>There is no folder %1. Correct the path.</source>
        <translation>没有文件夹 %1。请更正路径。</translation>
    </message>
</context>
<context>
    <name>no_such_stage</name>
    <message>
        <source>There is no stage %1. Choose from 0 to %2.</source>
        <translation>没有阶段 %1。请在 0 至 %2 中选择。</translation>
    </message>
</context>
<context>
    <name>no_such_tag</name>
    <message>
        <source>%1 has no tag %2. &apos;paceline tag %1&apos; shows its tags.</source>
        <translation>%1 没有标签 %2。可用“paceline tag %1”查看其标签。</translation>
    </message>
    <message>
        <source>No run has the tag %1. &apos;paceline list&apos; shows the tags.</source>
        <translation>没有任务带有标签 %1。可用“paceline list”查看标签。</translation>
    </message>
</context>
<context>
    <name>no_torch</name>
    <message>
        <source>No PyTorch 2.8 or newer was found. Set the host&apos;s python, or run &apos;%1&apos;.</source>
        <translation>未找到 PyTorch 2.8 或更高版本。请设置主机的 python，或运行“%1”。</translation>
    </message>
    <message>
        <source>%1 has no PyTorch. Set the host&apos;s python to an interpreter that has, or run &apos;%2&apos;.</source>
        <translation>%1 没有 PyTorch。请将主机的 python 设为装有 PyTorch 的解释器，或运行“%2”。</translation>
    </message>
</context>
<context>
    <name>no_use</name>
    <message>
        <source>This has no effect, as the folder has validation files of its own.</source>
        <translation>此项不起作用，因为文件夹中已有验证文件。</translation>
    </message>
    <message>
        <source>This has no effect on a run of one rank.</source>
        <translation>此项对只有一个 rank 的任务不起作用。</translation>
    </message>
    <message>
        <source>This has no effect with one stage.</source>
        <translation>只有一个阶段时，此项不起作用。</translation>
    </message>
    <message>
        <source>With one stage on each device this is the same as 1f1b. Set num_stages to %1.</source>
        <translation>每个设备只有一个阶段时，这与 1f1b 相同。请将 num_stages 设为 %1。</translation>
    </message>
    <message>
        <source>This has no effect while no layer is split. Set tp_size.</source>
        <translation>没有层被切分时，此项不起作用。请设置 tp_size。</translation>
    </message>
    <message>
        <source>This has no effect on a run of one replica.</source>
        <translation>此项对只有一个副本的任务不起作用。</translation>
    </message>
    <message>
        <source>This has no effect while ddp.partition_ratios is given.</source>
        <translation>已设置 ddp.partition_ratios 时，此项不起作用。</translation>
    </message>
    <message>
        <source>This has no effect under sync, unless ddp.progressive is true.</source>
        <translation>此项在 sync 下不起作用，除非 ddp.progressive 为 true。</translation>
    </message>
    <message>
        <source>This has no effect: a script decides it for itself.</source>
        <translation>此项不起作用：它由脚本自行决定。</translation>
    </message>
    <message>
        <source>This has no effect while %1 is %2.</source>
        <translation>%1 为 %2 时，此项不起作用。</translation>
    </message>
    <message>
        <source>This has no effect on a Python workload.</source>
        <translation>此项对 Python 工作负载不起作用。</translation>
    </message>
    <message>
        <source>This has no effect on a built-in model.</source>
        <translation>此项对内置模型不起作用。</translation>
    </message>
    <message>
        <source>The workload&apos;s own optimiser or scheduler decides, so these have no effect at launch: %1. Remove them from the run file. To replace the workload&apos;s rate, give training.lr with --set.</source>
        <translation>由工作负载自己的优化器或调度器决定，因此以下设置在启动时无效：%1。请将它们从任务文件中删除。若要替换工作负载的学习率，请用 --set 指定 training.lr。</translation>
    </message>
    <message>
        <source>training.lr can&apos;t scale the workload&apos;s own rate, which is 0. Give optimizer() a rate above 0.</source>
        <translation>training.lr 无法缩放工作负载自己的学习率，因为它是 0。请为 optimizer() 设置大于 0 的学习率。</translation>
    </message>
    <message>
        <source>This has no effect, as one rank holds the whole model. Model parallelism takes two devices, and num_stages or tp_size.</source>
        <translation>此项不起作用，因为整个模型都在一个 rank 上。模型并行需要两个设备，并设置 num_stages 或 tp_size。</translation>
    </message>
    <message>
        <source>This has no effect on a model in a folder.</source>
        <translation>此项对文件夹中的模型不起作用。</translation>
    </message>
    <message>
        <source>This has no effect on workload.fine_tune.</source>
        <translation>此项对 workload.fine_tune 不起作用。</translation>
    </message>
    <message>
        <source>There is no validation data, so ReduceLROnPlateau has no effect.</source>
        <translation>没有验证数据，因此 ReduceLROnPlateau 不起作用。</translation>
    </message>
    <message>
        <source>%1() has no effect under model_parallel.</source>
        <translation>%1() 在 model_parallel 下不起作用。</translation>
    </message>
    <message>
        <source>sample_lengths() has no effect with iterable training data or a batch sampler.</source>
        <translation>使用可迭代的训练数据或批采样器时，sample_lengths() 不起作用。</translation>
    </message>
</context>
<context>
    <name>no_val_loss</name>
    <message>
        <source>There is no val_loss, because loss() fails on a validation batch. Return a loss from evaluate(). %1</source>
        <translation>没有 val_loss，因为 loss() 在验证批次上失败。请从 evaluate() 返回 loss。%1</translation>
    </message>
</context>
<context>
    <name>no_workdir</name>
    <message>
        <source>Paceline has no folder at %1. Check the path, or leave --workdir out for the usual one.</source>
        <translation>%1 处没有 Paceline 文件夹。请检查路径，或省略 --workdir 以使用默认文件夹。</translation>
    </message>
</context>
<context>
    <name>normalized_shape</name>
    <message>
        <source>normalized_shape is %1, but must be the end of the input&apos;s %2.</source>
        <translation>normalized_shape 为 %1，但必须与输入形状 %2 的末尾几维一致。</translation>
    </message>
</context>
<context>
    <name>not_a_file</name>
    <message>
        <source>%1 is not a regular file. Give the name of a file.</source>
        <translation>%1 不是普通文件。请给出文件名。</translation>
    </message>
</context>
<context>
    <name>not_a_folder</name>
    <message>
        <source>%1 is not a folder. TensorBoard&apos;s event files need one.</source>
        <translation>%1 不是文件夹。TensorBoard 的事件文件需要放在文件夹中。</translation>
    </message>
</context>
<context>
    <name>not_a_journal</name>
    <message>
        <source>%1 is not a journal. Restore it from a copy, or remove it.</source>
        <translation>%1 不是记录文件。请从备份还原，或将其删除。</translation>
    </message>
</context>
<context>
    <name>not_a_mapping</name>
    <message>
        <source>Must be a mapping, with keys from: %1.</source>
        <translation>必须是映射，可用的键：%1。</translation>
    </message>
</context>
<context>
    <name>not_a_run</name>
    <message>
        <source>%1 is not a run: it has no readable run.json. See &apos;paceline list&apos;.</source>
        <translation>%1 不是任务：其中没有可读的 run.json。请查看“paceline list”。</translation>
    </message>
    <message>
        <source>%1 is not the directory that Paceline made for this run, so it stays. Remove it yourself if you mean to.</source>
        <translation>%1 不是 Paceline 为此任务创建的目录，因此予以保留。如确需删除，请手动删除。</translation>
    </message>
</context>
<context>
    <name>not_a_run_file</name>
    <message>
        <source>A run file is a mapping with keys such as workload and training. Is this the right file?</source>
        <translation>任务文件应是含 workload、training 等键的映射。是否选错了文件？</translation>
    </message>
</context>
<context>
    <name>not_copied</name>
    <message>
        <source>%1 was not copied, because of the rule &apos;%2&apos; in %3. List it in workload.runtime.include, or name it as workload.dataset.root if it is data.</source>
        <translation>由于 %3 中的规则“%2”，%1 未被复制。请将其列入 workload.runtime.include；如果是数据，请将其指定为 workload.dataset.root。</translation>
    </message>
    <message>
        <source>%1 was not copied, because of the rule &apos;%2&apos; in workload.runtime.exclude. Remove that rule, or name it as workload.dataset.root if it is data.</source>
        <translation>由于 workload.runtime.exclude 中的规则“%2”，%1 未被复制。请删除该规则；如果是数据，请将其指定为 workload.dataset.root。</translation>
    </message>
    <message>
        <source>%1 was not copied, because %3 is a hidden folder. List it in workload.runtime.include.</source>
        <translation>%1 未被复制，因为 %3 是隐藏文件夹。请将其列入 workload.runtime.include。</translation>
    </message>
    <message>
        <source>%1 was not copied, because %3 is a Python environment. Name that as the host&apos;s python, or list the file in workload.runtime.include.</source>
        <translation>%1 未被复制，因为 %3 是 Python 环境。请将该环境指定为主机的 python，或将该文件列入 workload.runtime.include。</translation>
    </message>
    <message>
        <source>%1 was not copied, because %3 holds the files of runs. List it in workload.runtime.include.</source>
        <translation>%1 未被复制，因为 %3 存放的是任务的文件。请将其列入 workload.runtime.include。</translation>
    </message>
    <message>
        <source>%1 was not copied, because it is training.init_from. List it in workload.runtime.include.</source>
        <translation>%1 未被复制，因为它是 training.init_from。请将其列入 workload.runtime.include。</translation>
    </message>
    <message>
        <source>%1 was not copied, because it can&apos;t be read. Check its permissions.</source>
        <translation>%1 无法读取，因此未被复制。请检查其权限。</translation>
    </message>
    <message>
        <source>%1 is a path of this machine, and an SSH host has only its copy of the project. Use a path within the project, or name it as workload.dataset.root and read PACELINE_DATA.</source>
        <translation>%1 是本机的路径，而 SSH 主机只有项目的副本。请使用项目内的路径，或将其指定为 workload.dataset.root 并读取 PACELINE_DATA。</translation>
    </message>
    <message>
        <source>%1 lies outside %2, the folder that is copied. Put a folder that holds both first in workload.runtime.module_search_roots, or name it as workload.dataset.root and read PACELINE_DATA.</source>
        <translation>%1 位于被复制的文件夹 %2 之外。请将同时包含两者的文件夹放在 workload.runtime.module_search_roots 的首位，或将其指定为 workload.dataset.root 并读取 PACELINE_DATA。</translation>
    </message>
    <message>
        <source>%1 lies beside the script, but ranks work in a copy of %2. To work in the script&apos;s folder, put it first in workload.runtime.module_search_roots.</source>
        <translation>%1 位于脚本旁边，但 rank 在 %2 的副本中运行。若要在脚本所在的文件夹中运行，请将其放在 workload.runtime.module_search_roots 的首位。</translation>
    </message>
    <message>
        <source>%1 %2</source>
        <translation>%1 %2</translation>
    </message>
    <message>
        <source>%1 was not copied, because it may hold credentials. Name it in workload.runtime.include, or pass its values in workload.runtime.forward_env.</source>
        <translation>%1 未被复制，因为它可能含有凭据。请在 workload.runtime.include 中写明该文件，或通过 workload.runtime.forward_env 传递其中的值。</translation>
    </message>
</context>
<context>
    <name>not_divisible</name>
    <message>
        <source>%1 is %2, which does not divide %3. Choose a divisor.</source>
        <translation>%1 为 %2，不能整除 %3。请选择它的约数。</translation>
    </message>
    <message>
        <source>workload.fine_tune needs the whole model on each rank. Remove this section.</source>
        <translation>workload.fine_tune 要求每个 rank 上都有完整模型。请删除此部分。</translation>
    </message>
</context>
<context>
    <name>not_enlisted</name>
    <message>
        <source>No host was added. %1</source>
        <translation>未添加任何主机。%1</translation>
    </message>
</context>
<context>
    <name>not_fetched</name>
    <message>
        <source>The last checkpoint could not be brought from the host that wrote it. It may still be there: see &apos;paceline files&apos;.</source>
        <translation>无法从写入最新检查点的主机取回该检查点。它可能仍在那里：请查看“paceline files”。</translation>
    </message>
    <message>
        <source>%1 belongs to a run that has been moved or deleted, so its files may have no other copy. To remove them anyway, add --force.</source>
        <translation>%1 属于一个已被移动或删除的运行，其文件可能没有其他副本。如仍要删除，请加上 --force。</translation>
    </message>
    <message>
        <source>%1 has not been fetched. Get all such files with &apos;paceline fetch %2&apos;, or remove them with --force.</source>
        <translation>%1 尚未取回。请用 &apos;paceline fetch %2&apos; 取回所有此类文件，或用 --force 删除。</translation>
    </message>
</context>
<context>
    <name>not_finite</name>
    <message>
        <source>%1 is not finite after step %2, and was not saved. Lower training.lr.</source>
        <translation>%1 在第 %2 步后不是有限值，未保存。请调低 training.lr。</translation>
    </message>
    <message>
        <source>The weights overflowed by step %1. They were not averaged or saved. Lower training.lr or set ddp.max_grad_norm.</source>
        <translation>权重到第 %1 步时已溢出，未参与平均，也未保存。请调低 training.lr 或设置 ddp.max_grad_norm。</translation>
    </message>
    <message>
        <source>The loss is not finite at step %1. Lower training.lr or set ddp.max_grad_norm, and check the data.</source>
        <translation>第 %1 步的损失不是有限值。请降低 training.lr 或设置 ddp.max_grad_norm，并检查数据。</translation>
    </message>
    <message>
        <source>The gradient is not finite at step %1. Lower training.lr or set ddp.max_grad_norm, and check the data.</source>
        <translation>第 %1 步的梯度不是有限值。请降低 training.lr 或设置 ddp.max_grad_norm，并检查数据。</translation>
    </message>
    <message>
        <source>The buffer %1 is not finite after step %2, although the loss was. Look for huge values in the data.</source>
        <translation>第 %2 步之后缓冲区 %1 不是有限值，而损失是有限的。请检查数据中是否有极大的值。</translation>
    </message>
</context>
<context>
    <name>not_in_turn</name>
    <message>
        <source>Under the interleaved schedule the %1 stages go to the %2 devices in turn, equally many each. Name them so, or use 1f1b.</source>
        <translation>在 interleaved 调度下，%1 个阶段须轮流均分给 %2 个设备。请照此指定，或使用 1f1b。</translation>
    </message>
</context>
<context>
    <name>not_published</name>
    <message>
        <source>The weights of step %1 were not published. %2</source>
        <translation>第 %1 步的权重未发布。%2</translation>
    </message>
</context>
<context>
    <name>not_running</name>
    <message>
        <source>The run isn&apos;t going on. Resume it with --set for this change.</source>
        <translation>任务未在运行。请在恢复任务时用 --set 进行此变更。</translation>
    </message>
</context>
<context>
    <name>not_saved</name>
    <message>
        <source>The ranks were ended before they had saved. Resuming goes on from the last checkpoint.</source>
        <translation>各 rank 在保存之前已被终止。恢复时将从上一个检查点继续。</translation>
    </message>
    <message>
        <source>The script failed while it was stopping, so it may not have saved. %1</source>
        <translation>脚本在停止时出错，可能没有保存。%1</translation>
    </message>
    <message>
        <source>The script had not ended 30 seconds after SIGTERM, and was killed. It may not have saved.</source>
        <translation>脚本在 SIGTERM 之后 30 秒仍未结束，已被强制终止，可能没有保存。</translation>
    </message>
</context>
<context>
    <name>not_text</name>
    <message>
        <source>This is not a text file. Give a run file in YAML or JSON.</source>
        <translation>这不是文本文件。请提供 YAML 或 JSON 格式的任务文件。</translation>
    </message>
</context>
<context>
    <name>not_utf8</name>
    <message>
        <source>%1 contains null bytes, so it may be UTF-16 without a byte-order mark. Save it as UTF-8.</source>
        <translation>%1 含有零字节，可能是不带字节顺序标记的 UTF-16。请将其另存为 UTF-8。</translation>
    </message>
    <message>
        <source>%1: row %2 has the column name &apos;%3&apos;, which is not valid UTF-8. Save the file as UTF-8.</source>
        <translation>%1：第 %2 行的列名“%3”不是有效的 UTF-8。请将文件另存为 UTF-8。</translation>
    </message>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, which is not valid UTF-8. Save the file as UTF-8.</source>
        <translation>%1：第 %2 行 %3 列的“%4”不是有效的 UTF-8。请将文件另存为 UTF-8。</translation>
    </message>
    <message>
        <source>Line %1 is not valid UTF-8. Save the file as UTF-8.</source>
        <translation>第 %1 行不是有效的 UTF-8。请将文件另存为 UTF-8。</translation>
    </message>
    <message>
        <source>Line %1 has a null byte, so the file may be UTF-16 without a byte-order mark. Save it as UTF-8.</source>
        <translation>第 %1 行含有零字节，该文件可能是不带字节顺序标记的 UTF-16。请将其另存为 UTF-8。</translation>
    </message>
</context>
<context>
    <name>not_whole</name>
    <message>
        <source>%1 holds fractions, where the model takes tokens or classes. Save them as integers.</source>
        <translation>%1 含有小数，而模型需要的是 token 或类别。请保存为整数。</translation>
    </message>
    <message>
        <source>Must be a whole number, not &apos;%1&apos;.</source>
        <translation>必须是整数，而不是“%1”。</translation>
    </message>
</context>
<context>
    <name>note_and_clear</name>
    <message>
        <source>Give a new note or --clear, not both.</source>
        <translation>新备注和 --clear 只能给出一个。</translation>
    </message>
</context>
<context>
    <name>note_too_long</name>
    <message>
        <source>A note may have up to %1 characters, and this has %2. Shorten it.</source>
        <translation>备注最多 %1 个字符，当前有 %2 个。请缩短。</translation>
    </message>
</context>
<context>
    <name>notes_damaged</name>
    <message>
        <source>%1 is damaged. Mend it or remove it.</source>
        <translation>%1 已损坏。请修复或删除。</translation>
    </message>
</context>
<context>
    <name>nothing_to_split</name>
    <message>
        <source>No layer can be split %1 ways. That takes a built-in linear layer or transformer_block whose sizes are multiples of %1.</source>
        <translation>没有可切分为 %1 份的层。这需要大小为 %1 的倍数的内置 linear 层或 transformer_block。</translation>
    </message>
</context>
<context>
    <name>nothing_to_train</name>
    <message>
        <source>No layer has parameters to train. Add one, such as linear.</source>
        <translation>没有任何层含可训练的参数。请添加一个，如 linear。</translation>
    </message>
</context>
<context>
    <name>nvidia_smi_failed</name>
    <message>
        <source>nvidia-smi failed: %1. Repair the driver, which after an update often takes a reboot.</source>
        <translation>nvidia-smi 失败：%1。请修复驱动；更新之后通常需要重启。</translation>
    </message>
    <message>
        <source>nvidia-smi failed: %1. Repair the driver, which after an update often takes a reboot. To train without a GPU, set the host&apos;s devices to cpu.</source>
        <translation>nvidia-smi 失败：%1。请修复驱动；更新之后通常需要重启。若要不用 GPU 训练，请将主机的 devices 设为 cpu。</translation>
    </message>
    <message>
        <source>nvidia-smi failed, so no build of PyTorch can be chosen: %1. Repair the driver. For a CPU build, set CUDA_VISIBLE_DEVICES to an empty text.</source>
        <translation>nvidia-smi 失败，因此无法选择 PyTorch 构建：%1。请修复驱动。若要 CPU 构建，请将 CUDA_VISIBLE_DEVICES 设为空。</translation>
    </message>
</context>
<context>
    <name>odd_space</name>
    <message>
        <source>This line has a non-breaking or invisible space, as text copied from a web page does. Use plain spaces.</source>
        <translation>此行含有不换行空格或不可见空格，常见于从网页复制的文本。请使用普通空格。</translation>
    </message>
</context>
<context>
    <name>old_torch</name>
    <message>
        <source>%1 has PyTorch %2. Upgrade it to 2.8 or newer.</source>
        <translation>%1 的 PyTorch 版本为 %2。请升级到 2.8 或更高版本。</translation>
    </message>
</context>
<context>
    <name>on_this_machine</name>
    <message>
        <source>On this machine: %1</source>
        <translation>在本机上：%1</translation>
    </message>
</context>
<context>
    <name>one_workload</name>
    <message>
        <source>Give exactly one of model, fine_tune, runtime.workload_factory and script.</source>
        <translation>model、fine_tune、runtime.workload_factory 和 script 必须且只能给出一个。</translation>
    </message>
</context>
<context>
    <name>open_quote</name>
    <message>
        <source>The quote that opens here is never closed. Close it.</source>
        <translation>从此处开始的引号未闭合。请补上引号。</translation>
    </message>
    <message>
        <source>The arguments have a quote that isn&apos;t closed. Close it.</source>
        <translation>参数中有引号未闭合。请补上引号。</translation>
    </message>
</context>
<context>
    <name>optimizer_afresh</name>
    <message>
        <source>The checkpoint has no state for the optimiser that the workload now builds, so that starts afresh.</source>
        <translation>检查点中没有工作负载现在构建的优化器的状态，因此该优化器将重新开始。</translation>
    </message>
</context>
<context>
    <name>other_kind</name>
    <message>
        <source>%1 is there already, and is not what this command writes. Choose another name, or replace it with --force.</source>
        <translation>%1 已存在，且不是此命令所写的那类文件。请换一个名称，或用 --force 替换它。</translation>
    </message>
    <message>
        <source>The report&apos;s images would replace %1, which is not from a report. Choose another name, or move that file.</source>
        <translation>报告的图片会替换 %1，而该文件并非来自报告。请另选名称，或移走该文件。</translation>
    </message>
    <message>
        <source>%1 holds files that no export wrote. Choose a new folder, or add --force to write into this one.</source>
        <translation>%1 中有并非由导出写入的文件。请选择新的文件夹，或加上 --force 以写入此文件夹。</translation>
    </message>
    <message>
        <source>%1 in %2 is not as an export wrote it. Choose a new folder, or replace the file with --force.</source>
        <translation>%2 中的 %1 与导出时写入的不一致。请选择新的文件夹，或用 --force 替换该文件。</translation>
    </message>
</context>
<context>
    <name>out_of_memory</name>
    <message>
        <source>Out of memory, even for a single sample. Use a smaller model or shorter samples, or divide the model under model_parallel. %1</source>
        <translation>即使只有一个样本，内存也不足。请使用更小的模型或更短的样本，或在 model_parallel 下划分模型。%1</translation>
    </message>
    <message>
        <source>Paceline doesn&apos;t split the batch by itself, since that could change the result: %2. %1</source>
        <translation>Paceline 不会自行拆分批次，因为那可能改变结果：%2。%1</translation>
    </message>
    <message>
        <source>Out of memory. Use smaller batches, training.grad_accumulation or the host&apos;s max_batch_size, or divide the model under model_parallel. %1</source>
        <translation>内存不足。请使用更小的批次、training.grad_accumulation 或主机的 max_batch_size，或在 model_parallel 下划分模型。%1</translation>
    </message>
    <message>
        <source>This rank has split its batch for lack of memory. In step %1 a test showed no difference, but now %2. Use a smaller batch, or accept the chunks by setting the host&apos;s max_batch_size to %3.</source>
        <translation>该 rank 因内存不足而拆分了批次。第 %1 步的测试未显示差异，但现在%2。请使用更小的批次，或将主机的 max_batch_size 设为 %3 以接受分块。</translation>
    </message>
    <message>
        <source>Out of memory, even for a single sample. Use gradient checkpointing, shorter samples or a smaller model. %1</source>
        <translation>即使只有一个样本，内存也不足。请使用梯度检查点、更短的样本或更小的模型。%1</translation>
    </message>
    <message>
        <source>The export needs more memory than is free: %1.</source>
        <translation>导出所需的内存超过了可用内存：%1。</translation>
    </message>
</context>
<context>
    <name>outer_late</name>
    <message>
        <source>Under async the outer step comes a round late, and with much momentum training can diverge. Prefer cadence, or lower ddp.outer.momentum.</source>
        <translation>在 async 下，外层更新会晚一个轮次，动量较大时训练可能发散。建议使用 cadence，或调低 ddp.outer.momentum。</translation>
    </message>
</context>
<context>
    <name>output_shape</name>
    <message>
        <source>The model gives %1 for a label of %2, which %3 cannot compare. For classes, end with flatten and a linear layer.</source>
        <translation>模型输出为 %1，标签为 %2，%3 无法比较两者。用于分类时，请以 flatten 和 linear 层结尾。</translation>
    </message>
</context>
<context>
    <name>outputs</name>
    <message>
        <source>What your code wrote on this machine is in %2 (files: %3, %4).</source>
        <translation>您的代码在本机写入的内容位于 %2（%3 个文件，%4）。</translation>
    </message>
    <message>
        <source>What your code wrote on %1 is in %2 (files: %3, %4).</source>
        <translation>您的代码在 %1 上写入的内容位于 %2（%3 个文件，%4）。</translation>
    </message>
    <message>
        <source>Files that were written on %1 have not been fetched. To get them: paceline fetch %2</source>
        <translation>在 %1 上写入的文件尚未取回。取回方法：paceline fetch %2</translation>
    </message>
    <message>
        <source>%1 has had no SSH host, so all its files are in %2.</source>
        <translation>%1 未使用过 SSH 主机，因此其所有文件都在 %2 中。</translation>
    </message>
    <message>
        <source>Fetching %2 from %1: %3%</source>
        <translation>正在从 %1 取回 %2：%3%</translation>
    </message>
    <message>
        <source>No file has been written on %1.</source>
        <translation>%1 上没有写入任何文件。</translation>
    </message>
    <message>
        <source>These files on %1 changed during the copy, or have no place here: %2. Fetch again, or copy them by hand.</source>
        <translation>%1 上的以下文件在复制期间发生了变化，或无法存放在此处：%2。请再次取回，或手动复制。</translation>
    </message>
    <message>
        <source>These files, %2, were left on %1, as they are past output.fetch_limit_mb or could not be copied: %3. To get them: paceline fetch %4</source>
        <translation>以下文件（%2）超出 output.fetch_limit_mb 或无法复制，仍留在 %1 上：%3。取回方法：paceline fetch %4</translation>
    </message>
    <message>
        <source>Files that were fetched earlier are in %1.</source>
        <translation>之前取回的文件在 %1 中。</translation>
    </message>
</context>
<context>
    <name>own_files_kept</name>
    <message>
        <source>The run has written these files itself, so it keeps its own in %2 and doesn&apos;t take the project&apos;s: %1. To use the project&apos;s, copy them there and resume.</source>
        <translation>这些文件是运行自己写的，因此它保留 %2 中自己的版本，不采用项目中的：%1。如要使用项目中的版本，请将其复制到该处后继续。</translation>
    </message>
</context>
<context>
    <name>paceline::ActiveRuns</name>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>step %1 of %2</source>
        <translation>第 %1/%2 步</translation>
    </message>
    <message>
        <source>%1 more</source>
        <translation>另有 %1 个</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>第 %1 步</translation>
    </message>
</context>
<context>
    <name>paceline::ChangeBar</name>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Setting to change</source>
        <translation>要更改的设置</translation>
    </message>
    <message>
        <source>New value</source>
        <translation>新值</translation>
    </message>
    <message>
        <source>%1. Give %2.</source>
        <translation>%1。应为：%2。</translation>
    </message>
    <message>
        <source>Give a new value.</source>
        <translation>请输入新值。</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>正在检查…</translation>
    </message>
    <message>
        <source>The run resumes from its last checkpoint, with this change.</source>
        <translation>任务将带着此变更从最近的检查点恢复。</translation>
    </message>
</context>
<context>
    <name>paceline::ChartBuilder</name>
    <message>
        <source>cut off, peak %1</source>
        <translation>已截断，峰值 %1</translation>
    </message>
    <message>
        <source>log scale</source>
        <translation>对数刻度</translation>
    </message>
    <message>
        <source>smoothing %1</source>
        <translation>平滑 %1</translation>
    </message>
    <message>
        <source>dots: validation</source>
        <translation>圆点：验证</translation>
    </message>
    <message>
        <source>threshold</source>
        <translation>阈值</translation>
    </message>
    <message>
        <source>target</source>
        <translation>目标</translation>
    </message>
    <message>
        <source>local steps held</source>
        <translation>本地步数保持</translation>
    </message>
    <message>
        <source>over twice the threshold</source>
        <translation>超过阈值的两倍</translation>
    </message>
    <message>
        <source>One rank has nothing to diverge from.</source>
        <translation>只有一个 rank，不存在偏离。</translation>
    </message>
    <message>
        <source>One replica has nothing to diverge from.</source>
        <translation>只有一个副本，不存在偏离。</translation>
    </message>
    <message>
        <source>The replicas are equal.</source>
        <translation>各副本完全一致。</translation>
    </message>
    <message>
        <source>There is nothing to show in this range.</source>
        <translation>此范围内没有可显示的内容。</translation>
    </message>
    <message>
        <source>Waiting for the first steps.</source>
        <translation>正在等待最初几步。</translation>
    </message>
    <message>
        <source>No rank of this run is on a GPU.</source>
        <translation>此任务没有在 GPU 上运行的 rank。</translation>
    </message>
    <message>
        <source>Nothing was recorded.</source>
        <translation>没有任何记录。</translation>
    </message>
    <message>
        <source>Nothing has been recorded yet.</source>
        <translation>尚无任何记录。</translation>
    </message>
    <message>
        <source>weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>gradients</source>
        <translation>梯度</translation>
    </message>
    <message>
        <source>samples/s per rank</source>
        <translation>每个 rank 的样本/秒</translation>
    </message>
    <message>
        <source>samples/s; grey is the total</source>
        <translation>样本/秒；灰线为总计</translation>
    </message>
    <message>
        <source>median and range</source>
        <translation>中位数与范围</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>A value here is not finite.</source>
        <translation>此处有非有限值。</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>第 %1 步</translation>
    </message>
    <message>
        <source>After %1</source>
        <translation>%1 后</translation>
    </message>
    <message>
        <source>%1 samples</source>
        <translation>%1 个样本</translation>
    </message>
    <message>
        <source>%1: %2, from %3 to %4</source>
        <translation>%1：%2，范围 %3 至 %4</translation>
    </message>
    <message>
        <source>%1: %2, smoothed %3</source>
        <translation>%1：%2，平滑后 %3</translation>
    </message>
    <message>
        <source>NVML has not reported this value.</source>
        <translation>NVML 未提供此项数据。</translation>
    </message>
    <message>
        <source>tokens/s per rank</source>
        <translation>每个 rank 的 token/秒</translation>
    </message>
    <message>
        <source>tokens/s; grey is the total</source>
        <translation>token/秒；灰线为总计</translation>
    </message>
</context>
<context>
    <name>paceline::ChartCard</name>
    <message>
        <source>Show another chart here</source>
        <translation>在此显示其他图表</translation>
    </message>
    <message>
        <source>Log scale</source>
        <translation>对数刻度</translation>
    </message>
    <message>
        <source>No smoothing</source>
        <translation>不平滑</translation>
    </message>
    <message>
        <source>Smoothing %1</source>
        <translation>平滑 %1</translation>
    </message>
    <message>
        <source>Scale, smoothing and saving</source>
        <translation>刻度、平滑和保存</translation>
    </message>
    <message>
        <source>Save as PNG, SVG or PDF…</source>
        <translation>保存为 PNG、SVG 或 PDF…</translation>
    </message>
</context>
<context>
    <name>paceline::ChartKinds</name>
    <message>
        <source>Throughput</source>
        <translation>吞吐量</translation>
    </message>
    <message>
        <source>samples/s</source>
        <translation>样本/秒</translation>
    </message>
    <message>
        <source>Total throughput</source>
        <translation>总吞吐量</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Divergence</source>
        <translation>偏离度</translation>
    </message>
    <message>
        <source>Validation accuracy</source>
        <translation>验证准确率</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>Gradient norm</source>
        <translation>梯度范数</translation>
    </message>
    <message>
        <source>before clipping</source>
        <translation>裁剪前</translation>
    </message>
    <message>
        <source>Shares</source>
        <translation>份额</translation>
    </message>
    <message>
        <source>Overhead</source>
        <translation>开销</translation>
    </message>
    <message>
        <source>averaging time over training time</source>
        <translation>求平均耗时与训练耗时之比</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>of each rank&apos;s time</source>
        <translation>占各 rank 时间的比例</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>by host</source>
        <translation>按主机</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>bytes/s, in and out, without loopback</source>
        <translation>字节/秒，收发合计，不含回环</translation>
    </message>
    <message>
        <source>GPU use</source>
        <translation>GPU 利用率</translation>
    </message>
    <message>
        <source>GPU memory</source>
        <translation>显存</translation>
    </message>
    <message>
        <source>GPU power</source>
        <translation>GPU 功耗</translation>
    </message>
    <message>
        <source>watts</source>
        <translation>瓦</translation>
    </message>
    <message>
        <source>GPU temperature</source>
        <translation>GPU 温度</translation>
    </message>
    <message>
        <source>°C</source>
        <translation>°C</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>训练</translation>
    </message>
    <message>
        <source>Averaging</source>
        <translation>参数平均</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Machines</source>
        <translation>机器</translation>
    </message>
    <message>
        <source>GPUs</source>
        <translation>GPU</translation>
    </message>
    <message>
        <source>Local steps</source>
        <translation>本地步数</translation>
    </message>
    <message>
        <source>batches per round on the slowest rank</source>
        <translation>最慢 rank 每个轮次的批次数</translation>
    </message>
    <message>
        <source>Token throughput</source>
        <translation>Token 吞吐量</translation>
    </message>
    <message>
        <source>tokens/s</source>
        <translation>token/秒</translation>
    </message>
    <message>
        <source>of the work</source>
        <translation>占工作量</translation>
    </message>
</context>
<context>
    <name>paceline::ChartRow</name>
    <message>
        <source>Whole run</source>
        <translation>整个任务</translation>
    </message>
    <message>
        <source>Which charts are shown</source>
        <translation>显示哪些图表</translation>
    </message>
    <message>
        <source>What the x axis counts</source>
        <translation>横轴的计量方式</translation>
    </message>
    <message>
        <source>By step</source>
        <translation>按步数</translation>
    </message>
    <message>
        <source>By time</source>
        <translation>按时间</translation>
    </message>
    <message>
        <source>By samples</source>
        <translation>按样本数</translation>
    </message>
    <message>
        <source>This is the whole run. Scroll over a chart to zoom, and drag to pan.</source>
        <translation>当前显示整个任务。在图表上滚动可缩放，拖动可平移。</translation>
    </message>
</context>
<context>
    <name>paceline::Cli</name>
    <message>
        <source>Changes a setting, such as training.lr=0.01; may be repeated</source>
        <translation>更改一项设置，如 training.lr=0.01；可重复使用</translation>
    </message>
    <message>
        <source>Installs the workload&apos;s missing requirements into Paceline&apos;s folder on each host</source>
        <translation>将工作负载缺少的依赖安装到各主机的 Paceline 文件夹中</translation>
    </message>
    <message>
        <source>A run file, in YAML or JSON</source>
        <translation>YAML 或 JSON 格式的任务文件</translation>
    </message>
    <message>
        <source>A run&apos;s directory, or its name in &apos;paceline list&apos;</source>
        <translation>任务的目录，或它在“paceline list”中的名称</translation>
    </message>
    <message>
        <source>HOST</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>CHECK</source>
        <translation>检查项</translation>
    </message>
    <message>
        <source>RESULT</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>(all)</source>
        <translation>（全部）</translation>
    </message>
    <message>
        <source>
The end of the rank&apos;s log on %1:
%2</source>
        <translation>
该 rank 在 %1 上的日志末尾：
%2</translation>
    </message>
    <message>
        <source>PREDICTED</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>SAMPLES/S</source>
        <translation>样本/秒</translation>
    </message>
    <message>
        <source>these settings</source>
        <translation>当前设置</translation>
    </message>
    <message>
        <source>The check passed.</source>
        <translation>检查通过。</translation>
    </message>
    <message>
        <source>The check failed. What depends on the failures was not checked.</source>
        <translation>检查未通过。依赖于失败项的内容未检查。</translation>
    </message>
    <message>
        <source>Prints JSON</source>
        <translation>输出 JSON</translation>
    </message>
    <message>
        <source>Writes a new run file with a run&apos;s settings, and prints its path.</source>
        <translation>用某个任务的设置生成新的任务文件，并输出其路径。</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>* is the best of the finished runs.</source>
        <translation>* 表示已完成任务中的最佳者。</translation>
    </message>
    <message>
        <source>The runs have the same settings.</source>
        <translation>这些任务的设置相同。</translation>
    </message>
    <message>
        <source>Shows how runs differ in their settings and outcomes.</source>
        <translation>显示各任务在设置和结果上的差异。</translation>
    </message>
    <message>
        <source>Delete all of the above for good, with checkpoints and weights? [y/N] </source>
        <translation>是否永久删除以上全部内容，包括检查点和权重？[y/N] </translation>
    </message>
    <message>
        <source>Nothing was deleted.</source>
        <translation>未删除任何内容。</translation>
    </message>
    <message>
        <source>Deleted %1</source>
        <translation>已删除 %1</translation>
    </message>
    <message>
        <source>The file to write</source>
        <translation>要写入的文件</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>已写入 %1</translation>
    </message>
    <message>
        <source>NAME</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>SIZE</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>LAST USED</source>
        <translation>上次使用</translation>
    </message>
    <message>
        <source>RUN</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>in use</source>
        <translation>使用中</translation>
    </message>
    <message>
        <source>In %1:</source>
        <translation>%1 中：</translation>
    </message>
    <message>
        <source>Removed %1</source>
        <translation>已删除 %1</translation>
    </message>
    <message>
        <source>Writes the settings of a flodl manifest, or the hosts of a hostfile, into a run file.</source>
        <translation>将 flodl 清单中的设置或 hostfile 中的主机写入任务文件。</translation>
    </message>
    <message>
        <source>A flodl manifest, or a DeepSpeed or MPI hostfile</source>
        <translation>flodl 清单，或 DeepSpeed、MPI 的 hostfile</translation>
    </message>
    <message>
        <source>STATE</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>STEP</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>STARTED</source>
        <translation>开始时间</translation>
    </message>
    <message>
        <source>DIRECTORY</source>
        <translation>目录</translation>
    </message>
    <message>
        <source>POLICY</source>
        <translation>策略</translation>
    </message>
    <message>
        <source>LOSS</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>TAGS</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Lists your runs, newest first.</source>
        <translation>列出你的任务，最新的在前。</translation>
    </message>
    <message>
        <source>Only the runs with this workload_id</source>
        <translation>仅列出具有此 workload_id 的任务</translation>
    </message>
    <message>
        <source>Only the runs with this tag</source>
        <translation>仅列出带有此标签的任务</translation>
    </message>
    <message>
        <source>There are no runs yet. Start one with &apos;paceline run FILE&apos;.</source>
        <translation>还没有任务。请用“paceline run FILE”启动一个。</translation>
    </message>
    <message>
        <source>No run matches. &apos;paceline list&apos; alone shows them all.</source>
        <translation>没有匹配的任务。不带参数的“paceline list”可显示全部任务。</translation>
    </message>
    <message>
        <source>Only this rank&apos;s log</source>
        <translation>仅显示此 rank 的日志</translation>
    </message>
    <message>
        <source>[attempt %1, rank %2] </source>
        <translation>[第 %1 次尝试，rank %2] </translation>
    </message>
    <message>
        <source>[rank %1] </source>
        <translation>[rank %1] </translation>
    </message>
    <message>
        <source>No rank has started. &apos;paceline status %1&apos; says why.</source>
        <translation>没有任何 rank 启动。可用“paceline status %1”查看原因。</translation>
    </message>
    <message>
        <source>Trains a PyTorch model on local and SSH hosts.</source>
        <translation>在本机和 SSH 主机上训练 PyTorch 模型。</translation>
    </message>
    <message>
        <source>There is no command &apos;%1&apos; in this release. See &apos;paceline --help&apos;.</source>
        <translation>此版本没有命令“%1”。请查看“paceline --help”。</translation>
    </message>
    <message>
        <source>There is no command &apos;%1&apos;. Did you mean %2?</source>
        <translation>没有命令“%1”。是否想输入 %2？</translation>
    </message>
    <message>
        <source>Adds or removes a run&apos;s tags, and prints them.</source>
        <translation>添加或删除任务的标签，并输出其标签。</translation>
    </message>
    <message>
        <source>Tags to add</source>
        <translation>要添加的标签</translation>
    </message>
    <message>
        <source>Removes that tag; may be repeated</source>
        <translation>删除该标签；可重复使用</translation>
    </message>
    <message>
        <source>Prints a run&apos;s note, or replaces it.</source>
        <translation>输出或替换任务的备注。</translation>
    </message>
    <message>
        <source>The new note, in quotes</source>
        <translation>新备注，需加引号</translation>
    </message>
    <message>
        <source>Removes the note</source>
        <translation>删除备注</translation>
    </message>
    <message>
        <source>An SSH alias or user@host:port, in place of this machine</source>
        <translation>SSH 别名或 user@host:port，用于代替本机</translation>
    </message>
    <message>
        <source>A file to use in place of your own SSH configuration</source>
        <translation>用于代替你自己的 SSH 配置的文件</translation>
    </message>
    <message>
        <source>Add --measure to time them now, and to predict the speed.</source>
        <translation>加上 --measure 可立即计时并预测速度。</translation>
    </message>
    <message>
        <source>The measurement was stopped.</source>
        <translation>测量已停止。</translation>
    </message>
    <message>
        <source>Prints the whole execution plan as JSON</source>
        <translation>以 JSON 输出完整的执行计划</translation>
    </message>
    <message>
        <source>Only the hosts can tell the layers or the devices, so they are measured.</source>
        <translation>层或设备只能在主机上确定，因此将进行测量。</translation>
    </message>
    <message>
        <source>Trained on %1 samples in %2, at %3 samples/s</source>
        <translation>已训练 %1 个样本，用时 %2，速度 %3 样本/秒</translation>
    </message>
    <message>
        <source>To go on: paceline resume %1</source>
        <translation>如需继续：paceline resume %1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>步数 %1</translation>
    </message>
    <message>
        <source>loss %1</source>
        <translation>损失 %1</translation>
    </message>
    <message>
        <source>no progress for %1</source>
        <translation>已有 %1 没有进展</translation>
    </message>
    <message>
        <source>%1 samples/s</source>
        <translation>%1 样本/秒</translation>
    </message>
    <message>
        <source>epoch %1/%2</source>
        <translation>第 %1/%2 轮</translation>
    </message>
    <message>
        <source>ETA %1</source>
        <translation>预计剩余 %1</translation>
    </message>
    <message>
        <source>Diagnosis:</source>
        <translation>诊断：</translation>
    </message>
    <message>
        <source>The end of rank %1&apos;s log:</source>
        <translation>Rank %1 的日志末尾：</translation>
    </message>
    <message>
        <source>The run failed. %1</source>
        <translation>任务失败。%1</translation>
    </message>
    <message>
        <source>The run goes on. To stop it: paceline stop %1</source>
        <translation>任务仍在继续。如需停止：paceline stop %1</translation>
    </message>
    <message>
        <source>Saving and stopping. Press Ctrl-C again to stop without saving.</source>
        <translation>正在保存并停止。再按一次 Ctrl-C 可不保存直接停止。</translation>
    </message>
    <message>
        <source>Stopping without saving.</source>
        <translation>正在停止，不保存。</translation>
    </message>
    <message>
        <source>The run&apos;s supervisor keeps ending. See %1.</source>
        <translation>任务的监管进程反复退出。请查看 %1。</translation>
    </message>
    <message>
        <source>Run directory: %1</source>
        <translation>任务目录：%1</translation>
    </message>
    <message>
        <source>That was refused. </source>
        <translation>输入被拒绝。 </translation>
    </message>
    <message>
        <source>The login to %1 waits for an answer. To give it, run &apos;paceline watch %2&apos; in a terminal.</source>
        <translation>登录 %1 正在等待回答。请在终端中运行“paceline watch %2”来回答。</translation>
    </message>
    <message>
        <source>%1 is waiting in the queue.</source>
        <translation>%1 正在排队等待。</translation>
    </message>
    <message>
        <source>%1 is still running.</source>
        <translation>%1 仍在运行。</translation>
    </message>
    <message>
        <source>%1 is still running, so this follows it.</source>
        <translation>%1 仍在运行，因此改为跟踪它。</translation>
    </message>
    <message>
        <source>%1 has finished. To train it further, add --set training.epochs=N.</source>
        <translation>%1 已完成。如需继续训练，请加上 --set training.epochs=N。</translation>
    </message>
    <message>
        <source>The run&apos;s directory; by default a new one in output.dir</source>
        <translation>任务目录；默认在 output.dir 中新建</translation>
    </message>
    <message>
        <source>Runs&apos; directories, or their names in &apos;paceline list&apos;</source>
        <translation>各任务的目录，或它们在“paceline list”中的名称</translation>
    </message>
    <message>
        <source>PyTorch %1 and its engine are ready: %2</source>
        <translation>PyTorch %1 及其引擎已就绪：%2</translation>
    </message>
    <message>
        <source>PYTORCH</source>
        <translation>PYTORCH</translation>
    </message>
    <message>
        <source>PYTHON</source>
        <translation>PYTHON</translation>
    </message>
    <message>
        <source>No PyTorch was found in the usual places. Set the host&apos;s python, or use install.</source>
        <translation>在常见位置未找到 PyTorch。请设置主机的 python，或使用 install。</translation>
    </message>
    <message>
        <source>With install: an interpreter that has PyTorch already</source>
        <translation>配合 install 使用：已装有 PyTorch 的解释器</translation>
    </message>
    <message>
        <source>validation loss %1, accuracy %2</source>
        <translation>验证损失 %1，准确率 %2</translation>
    </message>
    <message>
        <source>RANK</source>
        <translation>RANK</translation>
    </message>
    <message>
        <source>DEVICE</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>PID</source>
        <translation>PID</translation>
    </message>
    <message>
        <source>SHARE</source>
        <translation>份额</translation>
    </message>
    <message>
        <source>WAITING</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>The ranks are idle for %1 of the time; %2 was predicted.</source>
        <translation>各 rank 有 %1 的时间空闲；预测值为 %2。</translation>
    </message>
    <message>
        <source>In attempt %1: %2</source>
        <translation>第 %1 次尝试中：%2</translation>
    </message>
    <message>
        <source>Over by now: %1</source>
        <translation>现已解除：%1</translation>
    </message>
    <message>
        <source>%1: taken out of the queue</source>
        <translation>%1：已移出队列</translation>
    </message>
    <message>
        <source>%1: %2 at step %3</source>
        <translation>%1：%2（第 %3 步）</translation>
    </message>
    <message>
        <source>Ends the ranks without waiting for them to save</source>
        <translation>不等待保存，直接终止各 rank</translation>
    </message>
    <message>
        <source>%1: failed. %2</source>
        <translation>%1：失败。%2</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Saving and stopping, and cancelling the queued runs. Press Ctrl-C again to leave.</source>
        <translation>正在保存并停止，同时取消排队中的任务。再按一次 Ctrl-C 可退出。</translation>
    </message>
    <message>
        <source>A setting and its values; may be repeated</source>
        <translation>一项设置及其取值；可重复使用</translation>
    </message>
    <message>
        <source>With %1: %2</source>
        <translation>使用 %1 时：%2</translation>
    </message>
    <message>
        <source>Nothing was queued.</source>
        <translation>没有任务加入队列。</translation>
    </message>
    <message>
        <source>Runs queued: %1. To compare them at any time: paceline compare --tag %2</source>
        <translation>已有 %1 个任务加入队列。可随时对比：paceline compare --tag %2</translation>
    </message>
    <message>
        <source>Reports every problem of a run file. No host is contacted.</source>
        <translation>报告任务文件的所有问题。不会连接任何主机。</translation>
    </message>
    <message>
        <source>Prints the problems and the resolved settings as JSON</source>
        <translation>以 JSON 输出问题和解析后的设置</translation>
    </message>
    <message>
        <source>%1 is valid. Its model has %2 parameters.</source>
        <translation>%1 有效。其模型有 %2 个参数。</translation>
    </message>
    <message>
        <source>%1 is valid.</source>
        <translation>%1 有效。</translation>
    </message>
    <message>
        <source>The script decides these for itself: %1. Paceline starts and watches it.</source>
        <translation>以下各项由脚本自行决定：%1。Paceline 负责启动和监控。</translation>
    </message>
    <message>
        <source>Makes the y axis logarithmic</source>
        <translation>纵轴使用对数刻度</translation>
    </message>
    <message>
        <source>The file to write, ending in .png, .svg or .pdf</source>
        <translation>要写入的文件，以 .png、.svg 或 .pdf 结尾</translation>
    </message>
    <message>
        <source>The chart shows the first %1 of the %2 runs.</source>
        <translation>共 %2 个任务，图表显示前 %1 个。</translation>
    </message>
    <message>
        <source>Trains a small net on three CPU ranks of this machine, and writes its report.</source>
        <translation>在本机的三个 CPU rank 上训练一个小型网络，并生成报告。</translation>
    </message>
    <message>
        <source>The demo needs Fashion-MNIST. Install the package dataset-fashion-mnist, or name a folder that has its files: --set workload.dataset.root=FOLDER</source>
        <translation>演示需要 Fashion-MNIST。请安装软件包 dataset-fashion-mnist，或指定含有其文件的文件夹：--set workload.dataset.root=FOLDER</translation>
    </message>
    <message>
        <source>Run file: %1</source>
        <translation>任务文件：%1</translation>
    </message>
    <message>
        <source>Writes a run&apos;s metrics, timeline or weights for other tools.</source>
        <translation>导出任务的指标、时间线或权重，供其他工具使用。</translation>
    </message>
    <message>
        <source>Only these steps, such as 100-200 or 5000-</source>
        <translation>仅限这些步，如 100-200 或 5000-</translation>
    </message>
    <message>
        <source>Writes the report of a run, or a comparison of several, as HTML, PDF or Markdown.</source>
        <translation>生成一个任务的报告或多个任务的对比，格式为 HTML、PDF 或 Markdown。</translation>
    </message>
    <message>
        <source>The file to write, ending in .html, .pdf or .md</source>
        <translation>要写入的文件，以 .html、.pdf 或 .md 结尾</translation>
    </message>
    <message>
        <source>Prints the JSON Schema of run files, for editors.</source>
        <translation>输出任务文件的 JSON Schema，供编辑器使用。</translation>
    </message>
    <message>
        <source>Copies the files that a run&apos;s code has written on SSH hosts into the run&apos;s directory.</source>
        <translation>将任务代码在 SSH 主机上写入的文件复制到任务目录中。</translation>
    </message>
    <message>
        <source>Weights are kept of these steps: %1.</source>
        <translation>保留了以下步数的权重：%1。</translation>
    </message>
    <message>
        <source>Keeps the code that the run last trained with</source>
        <translation>保留任务上次训练所用的代码</translation>
    </message>
    <message>
        <source>Also removes a run&apos;s files that have not been fetched</source>
        <translation>同时删除运行中尚未取回的文件</translation>
    </message>
    <message>
        <source>loss %2 (optimiser %1)</source>
        <translation>损失 %2（优化器 %1）</translation>
    </message>
    <message>
        <source>Saves a chart of one run, or of several overlaid, as PNG, SVG or PDF.</source>
        <translation>将一个任务的图表或多个任务的叠加图表保存为 PNG、SVG 或 PDF。</translation>
    </message>
    <message>
        <source>The metric to draw, or timeline; by default loss</source>
        <translation>要绘制的指标，或 timeline；默认为 loss</translation>
    </message>
    <message>
        <source>The x axis: step, time or samples; by default step</source>
        <translation>横轴：step、time 或 samples；默认为 step</translation>
    </message>
    <message>
        <source>LOCAL STEPS</source>
        <translation>本地步数</translation>
    </message>
    <message>
        <source>Runs a short trial of a run file on its hosts, and predicts its speed under each policy.</source>
        <translation>在主机上对任务文件做一次简短的试运行，并预测各策略下的速度。</translation>
    </message>
    <message>
        <source>The file to write; by default a new one beside the original run file</source>
        <translation>要写入的文件；默认在原任务文件旁新建</translation>
    </message>
    <message>
        <source>Deletes the directories of runs that have ended, after asking for confirmation.</source>
        <translation>经确认后删除已结束任务的目录。</translation>
    </message>
    <message>
        <source>Deletes without asking</source>
        <translation>不经询问直接删除</translation>
    </message>
    <message>
        <source>Lists or removes the files that runs have left on a host.</source>
        <translation>列出或删除任务留在主机上的文件。</translation>
    </message>
    <message>
        <source>Removes the listed entry with this name; may be repeated</source>
        <translation>删除列表中具有此名称的项；可重复使用</translation>
    </message>
    <message>
        <source>The run file to write. If it exists, its other settings are kept</source>
        <translation>要写入的任务文件。若已存在，其他设置会保留</translation>
    </message>
    <message>
        <source>One of the manifest&apos;s commands, whose settings then take precedence</source>
        <translation>清单 commands 中的一项，其设置将优先生效</translation>
    </message>
    <message>
        <source>Only the runs that have all of these words in their name, state, tags or note</source>
        <translation>仅列出名称、状态、标签或备注中包含所有这些词的任务</translation>
    </message>
    <message>
        <source>Sorts by started, name, state, steps, policy, loss, speed or tags; by default started</source>
        <translation>按 started、name、state、steps、policy、loss、speed 或 tags 排序；默认为 started</translation>
    </message>
    <message>
        <source>Prints what the ranks have written to standard output and standard error.</source>
        <translation>显示各 rank 写到标准输出和标准错误的内容。</translation>
    </message>
    <message>
        <source>Changes the settings of a run while it is training.</source>
        <translation>在任务训练期间更改其设置。</translation>
    </message>
    <message>
        <source>Only says whether the change is hot, warm or cold, and applies nothing</source>
        <translation>仅说明变更属于 hot、warm 还是 cold，不应用任何更改</translation>
    </message>
    <message>
        <source>Forces a restart from a checkpoint (warm) or a new run (cold), even if the change needs neither</source>
        <translation>强制从检查点重启（warm）或新建任务（cold），即使该变更并不需要</translation>
    </message>
    <message>
        <source>Prints the model-parallel plan: where each layer runs, each rank&apos;s memory, and the predicted idle time.</source>
        <translation>显示模型并行计划：各层的运行位置、各 rank 的内存和预测的空闲时间。</translation>
    </message>
    <message>
        <source>Profiles the layers on the hosts, and predicts the speed</source>
        <translation>在主机上对各层做性能分析，并预测速度</translation>
    </message>
    <message>
        <source>Resumes a run from its newest valid checkpoint, with the project&apos;s current code.</source>
        <translation>使用项目的当前代码，从任务最新的有效检查点继续。</translation>
    </message>
    <message>
        <source>Resumes even if the data has changed since the run last trained</source>
        <translation>即使数据在任务上次训练后已更改也继续</translation>
    </message>
    <message>
        <source>Starts a run from a run file, and shows its progress. Ctrl-C saves a checkpoint and stops.</source>
        <translation>按任务文件启动任务并显示其进度。按 Ctrl-C 保存检查点并停止。</translation>
    </message>
    <message>
        <source>Shows or installs a host&apos;s default PyTorch environment.</source>
        <translation>显示或安装主机的默认 PyTorch 环境。</translation>
    </message>
    <message>
        <source>path prints the environment&apos;s interpreter; install creates the environment and builds the engine; list shows all environments with PyTorch</source>
        <translation>path 输出该环境的解释器；install 创建环境并构建引擎；list 显示所有装有 PyTorch 的环境</translation>
    </message>
    <message>
        <source>local steps %1, overhead %2, divergence %3. %4</source>
        <translation>本地步数 %1，开销 %2，偏离度 %3。%4</translation>
    </message>
    <message>
        <source>Shows a run&apos;s state, progress, ranks, incidents and diagnosis.</source>
        <translation>显示任务的状态、进度、各 rank、异常事件和诊断。</translation>
    </message>
    <message>
        <source>Stops runs once they have saved a checkpoint, or cancels queued runs. Returns when their processes have ended.</source>
        <translation>在任务保存检查点后将其停止，或取消排队中的任务。待其进程全部退出后返回。</translation>
    </message>
    <message>
        <source>Runs a grid search: queues a run for each combination of values, and compares them. Ctrl-C stops them all.</source>
        <translation>执行网格搜索：为每种取值组合各排入一个任务，并进行对比。按 Ctrl-C 全部停止。</translation>
    </message>
    <message>
        <source>Also varies the averaging policy over sync, cadence and async</source>
        <translation>同时在 sync、cadence 和 async 之间变换平均策略</translation>
    </message>
    <message>
        <source>Prints the runs&apos; directories and returns, while the runs continue in the background</source>
        <translation>输出各任务目录后即返回，任务在后台继续运行</translation>
    </message>
    <message>
        <source>Shows a run&apos;s progress until it ends. Ctrl-C leaves it running.</source>
        <translation>显示任务的进度直至其结束。按 Ctrl-C 后任务仍继续运行。</translation>
    </message>
    <message>
        <source>The settings to change, such as training.lr=0.01</source>
        <translation>要更改的设置，如 training.lr=0.01</translation>
    </message>
    <message>
        <source>The checkpoint to use: best, last or a step; by default the last</source>
        <translation>要使用的检查点：best、last 或某个步数；默认为最后一个</translation>
    </message>
    <message>
        <source>Prints the run&apos;s directory and returns, while the run continues in the background</source>
        <translation>输出任务目录后即返回，任务在后台继续运行</translation>
    </message>
    <message>
        <source>Replaces the output file even if it is not the kind of file that this command writes</source>
        <translation>即使输出文件不是此命令所写的那类文件，也将其替换</translation>
    </message>
    <message>
        <source>Queues the run until your earlier runs have released the devices that it needs</source>
        <translation>让任务排队，直到你先前的任务释放它所需的设备</translation>
    </message>
    <message>
        <source>Selects all runs with this tag, such as the tag of a sweep</source>
        <translation>选择带有此标签的所有任务，如某次参数扫描的标签</translation>
    </message>
    <message>
        <source>Paceline&apos;s folder on the host, if it is not the default one</source>
        <translation>该主机上的 Paceline 文件夹（若非默认位置）</translation>
    </message>
    <message>
        <source>That value is from before the code changed. Since then step %1 is the best, at %2.</source>
        <translation>该数值来自代码更改之前。此后最佳的是第 %1 步，为 %2。</translation>
    </message>
    <message>
        <source>FROM</source>
        <translation>起点</translation>
    </message>
    <message>
        <source>TO</source>
        <translation>终点</translation>
    </message>
    <message>
        <source>ROUTE</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>SPEED</source>
        <translation>速度</translation>
    </message>
    <message>
        <source>BACK</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>Checked: %1</source>
        <translation>已检查：%1</translation>
    </message>
    <message>
        <source>Checks training on a host&apos;s GPUs against plain PyTorch, and prints a table.</source>
        <translation>对照原生 PyTorch 检查主机 GPU 上的训练，并打印表格。</translation>
    </message>
    <message>
        <source>The interpreter to test, in place of the host&apos;s default</source>
        <translation>要测试的解释器，代替主机的默认解释器</translation>
    </message>
    <message>
        <source>csv or tensorboard for the metrics, trace for the timeline, model for the weights, hf for a fine-tune&apos;s adapter or model, or for what a Python workload&apos;s export() writes</source>
        <translation>csv 或 tensorboard 导出指标，trace 导出时间线，model 导出权重，hf 导出微调得到的 Adapter 或模型，或 Python 工作负载的 export() 写出的内容</translation>
    </message>
    <message>
        <source>The file to write, or for tensorboard and hf the folder. A csv or trace that ends in .gz is compressed</source>
        <translation>要写入的文件；tensorboard 和 hf 则为文件夹。csv 或 trace 的文件名以 .gz 结尾时会压缩</translation>
    </message>
    <message>
        <source>With hf, merges a LoRA adapter into the pretrained model</source>
        <translation>配合 hf 使用：将 LoRA Adapter 合并到预训练模型中</translation>
    </message>
    <message>
        <source>Removes unused copies of code, data, models and packages, and old engines</source>
        <translation>删除不再使用的代码、数据、模型和软件包拷贝，以及旧引擎</translation>
    </message>
    <message>
        <source>TOKENS/S</source>
        <translation>TOKEN/秒</translation>
    </message>
    <message>
        <source>It fine-tunes %1 at the commit %2.</source>
        <translation>微调的模型为 %1，commit 为 %2。</translation>
    </message>
    <message>
        <source>%1 tokens/s</source>
        <translation>%1 token/秒</translation>
    </message>
    <message>
        <source>To use the model: paceline export %1 --as hf -o FOLDER</source>
        <translation>如需使用模型：paceline export %1 --as hf -o FOLDER</translation>
    </message>
    <message>
        <source>%1 has stopped early. To train it further, add --set training.patience=N.</source>
        <translation>%1 已提前停止。如需继续训练，请加上 --set training.patience=N。</translation>
    </message>
    <message>
        <source>validation loss %1</source>
        <translation>验证损失 %1</translation>
    </message>
    <message>
        <source>That is about %1 tokens/s</source>
        <translation>约合 %1 token/s</translation>
    </message>
</context>
<context>
    <name>paceline::CollapsibleSection</name>
    <message>
        <source>%1 (%2 set)</source>
        <translation>%1（已设置 %2 项）</translation>
    </message>
</context>
<context>
    <name>paceline::Comparison</name>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Validation loss</source>
        <translation>验证损失</translation>
    </message>
    <message>
        <source>Accuracy</source>
        <translation>准确率</translation>
    </message>
    <message>
        <source>Samples/s</source>
        <translation>样本/秒</translation>
    </message>
    <message>
        <source>Training time</source>
        <translation>训练时间</translation>
    </message>
    <message>
        <source>hidden %1</source>
        <translation>隐藏值 %1</translation>
    </message>
</context>
<context>
    <name>paceline::ComparisonView</name>
    <message>
        <source>Stop all</source>
        <translation>全部停止</translation>
    </message>
    <message>
        <source>Saves and stops those that are running, and cancels those that are queued.</source>
        <translation>保存并停止运行中的任务，取消排队中的任务。</translation>
    </message>
    <message>
        <source>Settings and outcomes of the runs</source>
        <translation>各任务的设置和结果</translation>
    </message>
    <message>
        <source>Back to all runs</source>
        <translation>返回所有任务</translation>
    </message>
    <message>
        <source>Comparison</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Waiting for the runs to be listed…</source>
        <translation>正在等待任务列表…</translation>
    </message>
    <message>
        <source>Running: %1 · queued: %2 · over: %3</source>
        <translation>运行中：%1 · 排队中：%2 · 已结束：%3</translation>
    </message>
    <message>
        <source>Double-click a run&apos;s column to open it.</source>
        <translation>双击任务所在的列可将其打开。</translation>
    </message>
    <message>
        <source>Outcomes</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>No setting differs</source>
        <translation>设置没有差异</translation>
    </message>
    <message>
        <source>Settings that differ</source>
        <translation>有差异的设置</translation>
    </message>
    <message>
        <source>best · %1</source>
        <translation>最佳 · %1</translation>
    </message>
    <message>
        <source>Export report…</source>
        <translation>导出报告…</translation>
    </message>
    <message>
        <source>No run is being compared.</source>
        <translation>没有正在对比的任务。</translation>
    </message>
</context>
<context>
    <name>paceline::ConfigurePage</name>
    <message>
        <source>edited</source>
        <translation>已编辑</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Hide YAML</source>
        <translation>隐藏 YAML</translation>
    </message>
    <message>
        <source>Check hosts</source>
        <translation>检查主机</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>启动</translation>
    </message>
    <message>
        <source>Other ways to launch</source>
        <translation>其他启动方式</translation>
    </message>
    <message>
        <source>Compare all three</source>
        <translation>对比三种策略</translation>
    </message>
    <message>
        <source>Open the demo</source>
        <translation>打开演示</translation>
    </message>
    <message>
        <source>No run file is open. Start from the demo, or open your own with Ctrl+O.</source>
        <translation>未打开任务文件。可从演示开始，或按 Ctrl+O 打开自己的文件。</translation>
    </message>
    <message>
        <source>Groups of settings</source>
        <translation>设置分组</translation>
    </message>
    <message>
        <source>More actions</source>
        <translation>更多操作</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>另存为…</translation>
    </message>
    <message>
        <source>Add to the queue</source>
        <translation>加入队列</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Return</source>
        <translation>Ctrl+Shift+Return</translation>
    </message>
    <message>
        <source>Ctrl+Return</source>
        <translation>Ctrl+Return</translation>
    </message>
    <message>
        <source>The run is being launched.</source>
        <translation>正在启动任务。</translation>
    </message>
    <message>
        <source>The check is using the devices.</source>
        <translation>检查正在占用设备。</translation>
    </message>
    <message>
        <source>Queue a run under each policy, and compare them</source>
        <translation>为每种策略各排入一个任务，并进行对比</translation>
    </message>
    <message>
        <source>The hosts are being checked.</source>
        <translation>正在检查主机。</translation>
    </message>
    <message>
        <source>%1 has changed on disk, and has unsaved changes here. If you load it, Undo brings yours back.</source>
        <translation>%1 在磁盘上已更改，而此处有未保存的更改。载入后，可通过“撤销”找回你的更改。</translation>
    </message>
    <message>
        <source>Load it</source>
        <translation>载入</translation>
    </message>
    <message>
        <source>%1 is gone, or can no longer be read. Its text is still here.</source>
        <translation>%1 已不存在或无法读取。其文本仍保留在此处。</translation>
    </message>
    <message>
        <source>Show YAML</source>
        <translation>显示 YAML</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Save the run file</source>
        <translation>保存任务文件</translation>
    </message>
    <message>
        <source>Run files (*.yaml *.yml *.json)</source>
        <translation>任务文件 (*.yaml *.yml *.json)</translation>
    </message>
    <message>
        <source>Another program has changed %1. Save your text over its changes?</source>
        <translation>另一个程序更改了 %1。是否用你的文本覆盖其更改？</translation>
    </message>
    <message>
        <source>%1 has changed on disk, and can no longer be read. Save your text over it?</source>
        <translation>%1 已在磁盘上被修改，且无法再读取。要用你的文本覆盖它吗？</translation>
    </message>
    <message>
        <source>Changed on disk</source>
        <translation>磁盘上的文件已更改</translation>
    </message>
    <message>
        <source>Unsaved changes</source>
        <translation>未保存的更改</translation>
    </message>
    <message>
        <source>Save the changes to %1?</source>
        <translation>是否保存对 %1 的更改？</translation>
    </message>
</context>
<context>
    <name>paceline::Contents</name>
    <message>
        <source>Comparison of %1 runs</source>
        <translation>%1 个任务的对比</translation>
    </message>
    <message>
        <source>Outcome</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Charts</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Time by rank</source>
        <translation>各 rank 的耗时</translation>
    </message>
    <message>
        <source>Incidents</source>
        <translation>异常事件</translation>
    </message>
    <message>
        <source>Hosts and versions</source>
        <translation>主机和版本</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Artifacts</source>
        <translation>制品</translation>
    </message>
    <message>
        <source>To repeat</source>
        <translation>复现方法</translation>
    </message>
    <message>
        <source>Written by Paceline %1 on %2</source>
        <translation>由 Paceline %1 生成于 %2</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Started %1. Step %2, %3 samples.</source>
        <translation>开始于 %1。步数 %2，%3 个样本。</translation>
    </message>
    <message>
        <source>%1 parameters are trained.</source>
        <translation>参与训练的参数有 %1 个。</translation>
    </message>
    <message>
        <source>The diagnosis found nothing that held the run back.</source>
        <translation>诊断未发现拖慢任务的问题。</translation>
    </message>
    <message>
        <source>Note: %1</source>
        <translation>备注：%1</translation>
    </message>
    <message>
        <source>Tags: %1</source>
        <translation>标签：%1</translation>
    </message>
    <message>
        <source>The diagnoses, charts and details are those of the first %1 runs.</source>
        <translation>诊断、图表和详情仅涵盖前 %1 个任务。</translation>
    </message>
    <message>
        <source>No rank has started.</source>
        <translation>尚无 rank 启动。</translation>
    </message>
    <message>
        <source>There were none.</source>
        <translation>无。</translation>
    </message>
    <message>
        <source>Guard: the last %1 of %2 changes</source>
        <translation>防护：%2 次变更中的最近 %1 次</translation>
    </message>
    <message>
        <source>Guard</source>
        <translation>防护</translation>
    </message>
    <message>
        <source>Divergence has not passed its threshold.</source>
        <translation>偏离度未曾超过阈值。</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>No host was reached.</source>
        <translation>未连接到任何主机。</translation>
    </message>
    <message>
        <source>Settings that differ</source>
        <translation>有差异的设置</translation>
    </message>
    <message>
        <source>The runs have the same settings.</source>
        <translation>这些任务的设置相同。</translation>
    </message>
    <message>
        <source>Settings that they share</source>
        <translation>相同的设置</translation>
    </message>
    <message>
        <source>A script saves its weights itself, in its working folder.</source>
        <translation>脚本会自行将权重保存在其工作文件夹中。</translation>
    </message>
    <message>
        <source>No checkpoint has been saved.</source>
        <translation>尚未保存任何检查点。</translation>
    </message>
    <message>
        <source>The newest weights, as one file:</source>
        <translation>将最新的权重导出为单个文件：</translation>
    </message>
    <message>
        <source>None.</source>
        <translation>无。</translation>
    </message>
    <message>
        <source>Settings were changed on the way. A repeat starts with the last ones, as above.</source>
        <translation>设置在运行中有过变更。重复运行时使用最后的设置，即上文所列的设置。</translation>
    </message>
    <message>
        <source>A repeat takes your code as it is now. The code as it was at launch is in the folder &apos;code&apos; of the run&apos;s directory.</source>
        <translation>重复运行时使用当前的代码。启动时的代码保存在任务目录的“code”文件夹中。</translation>
    </message>
    <message>
        <source>The run has trained too briefly for a diagnosis of its speed.</source>
        <translation>任务的训练时间太短，无法诊断其速度。</translation>
    </message>
    <message>
        <source>If the workload has an optimizer() or a scheduler(), they take the place of those below. The chart shows the learning rate that was used.</source>
        <translation>如果工作负载自带 optimizer() 或 scheduler()，它们会取代下面的设置。图表显示的是实际使用的学习率。</translation>
    </message>
    <message>
        <source>The run was not over as of %1; these are its metrics until then.</source>
        <translation>截至 %1，任务尚未结束；以下是到那时为止的指标。</translation>
    </message>
    <message>
        <source>Not all runs were over as of %1; these are their metrics until then.</source>
        <translation>截至 %1，仍有任务尚未结束；以下是各任务到那时为止的指标。</translation>
    </message>
    <message>
        <source>Texts and images</source>
        <translation>文本和图像</translation>
    </message>
</context>
<context>
    <name>paceline::DataPreview</name>
    <message>
        <source>The first samples</source>
        <translation>前几个样本</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Name the data&apos;s folder on this machine to see its first samples.</source>
        <translation>指定本机上的数据文件夹即可查看前几个样本。</translation>
    </message>
    <message>
        <source>Reading the data…</source>
        <translation>正在读取数据…</translation>
    </message>
    <message>
        <source>The samples are too large to show.</source>
        <translation>样本过大，无法显示。</translation>
    </message>
    <message>
        <source>Read again</source>
        <translation>重新读取</translation>
    </message>
    <message>
        <source>Label</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Values per sample: %1. The table is large, so it is counted at launch.</source>
        <translation>每个样本 %1 个值。表格较大，样本数将在启动时统计。</translation>
    </message>
    <message>
        <source>Samples: %1 for training, %2 for validation. Values per sample: %3.</source>
        <translation>训练样本 %1 个，验证样本 %2 个。每个样本 %3 个值。</translation>
    </message>
</context>
<context>
    <name>paceline::DesktopNotifier</name>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
</context>
<context>
    <name>paceline::DetailTabs</name>
    <message>
        <source>Ranks</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Guard</source>
        <translation>防护</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Checkpoints</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>Diagnosis</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Diagnosis (%1)</source>
        <translation>诊断（%1）</translation>
    </message>
    <message>
        <source>Selected: %1 s to %2 s</source>
        <translation>已选：%1 秒至 %2 秒</translation>
    </message>
    <message>
        <source>The whole run</source>
        <translation>整个任务</translation>
    </message>
    <message>
        <source>Divergence has not passed its threshold.</source>
        <translation>偏离度未曾超过阈值。</translation>
    </message>
    <message>
        <source>Nothing found: no straggler, no bottleneck in loading data or on the link, no drift, no blow-up of the loss and no hang.</source>
        <translation>未发现问题：没有慢速 rank，没有数据加载或链路瓶颈，也没有偏离、损失爆炸或卡住的情况。</translation>
    </message>
</context>
<context>
    <name>paceline::DeviceTable</name>
    <message>
        <source>Its devices are chosen at launch: every free GPU, else one CPU rank.</source>
        <translation>其设备在启动时选定：所有空闲 GPU，没有则为一个 CPU rank。</translation>
    </message>
    <message>
        <source>Ranks on the CPU</source>
        <translation>CPU 上的 rank 数</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>sent and received</source>
        <translation>收发合计</translation>
    </message>
    <message>
        <source>Load of %1</source>
        <translation>%1 的负载</translation>
    </message>
    <message>
        <source>Use %1 of %2</source>
        <translation>使用 %2 的 %1</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/s</translation>
    </message>
    <message>
        <source>1 core · %1</source>
        <translation>1 核 · %1</translation>
    </message>
    <message>
        <source>%1 cores · %2</source>
        <translation>%1 核 · %2</translation>
    </message>
    <message>
        <source>1 rank</source>
        <translation>1 个 rank</translation>
    </message>
    <message>
        <source>%1 ranks</source>
        <translation>%1 个 rank</translation>
    </message>
    <message>
        <source>The host has no such GPU.</source>
        <translation>主机上没有此 GPU。</translation>
    </message>
    <message>
        <source>load not reported</source>
        <translation>未报告负载</translation>
    </message>
    <message>
        <source>%1 W</source>
        <translation>%1 W</translation>
    </message>
    <message>
        <source>%1 °C</source>
        <translation>%1 °C</translation>
    </message>
    <message>
        <source>in use by %1</source>
        <translation>正被 %1 使用</translation>
    </message>
    <message>
        <source>nvidia-smi failed: %1. Repair the driver, or tick only the CPU.</source>
        <translation>nvidia-smi 失败：%1。请修复驱动，或只勾选 CPU。</translation>
    </message>
</context>
<context>
    <name>paceline::Document</name>
    <message>
        <source>… %1 rows left out …</source>
        <translation>… 已省略 %1 行 …</translation>
    </message>
    <message>
        <source>Page %1 of %2</source>
        <translation>第 %1 页，共 %2 页</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>A report has up to %1 names, at up to %2 steps each. Monitor shows all.</source>
        <translation>报告最多包含 %1 个名称，每个名称最多 %2 步。“监控”中可查看全部。</translation>
    </message>
</context>
<context>
    <name>paceline::EntryList</name>
    <message>
        <source>Further entries are in the YAML pane.</source>
        <translation>其余各项见 YAML 窗格。</translation>
    </message>
    <message>
        <source>Remove entry %1 of %2</source>
        <translation>删除“%2”的第 %1 项</translation>
    </message>
    <message>
        <source>Name of entry %1 of %2</source>
        <translation>“%2”第 %1 项的名称</translation>
    </message>
    <message>
        <source>Add a name</source>
        <translation>添加名称</translation>
    </message>
    <message>
        <source>Entry %1 of %2</source>
        <translation>“%2”的第 %1 项</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Add an entry</source>
        <translation>添加一项</translation>
    </message>
    <message>
        <source>There is an entry &apos;%1&apos; already. Choose another name.</source>
        <translation>已有名为“%1”的项。请换一个名称。</translation>
    </message>
</context>
<context>
    <name>paceline::FieldControls</name>
    <message>
        <source>Browse for %1</source>
        <translation>浏览并选择“%1”</translation>
    </message>
    <message>
        <source>Choose a folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>Choose a file…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>on</source>
        <translation>开</translation>
    </message>
    <message>
        <source>off</source>
        <translation>关</translation>
    </message>
</context>
<context>
    <name>paceline::FieldRow</name>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>on</source>
        <translation>开</translation>
    </message>
    <message>
        <source>off</source>
        <translation>关</translation>
    </message>
    <message>
        <source>%1. Default: %2</source>
        <translation>%1。默认值：%2</translation>
    </message>
    <message>
        <source>%1 The default is %2.</source>
        <translation>%1默认值为 %2。</translation>
    </message>
    <message>
        <source>%1. Effective learning rate: %2</source>
        <translation>%1。实际学习率：%2</translation>
    </message>
    <message>
        <source>A JSONL, JSON, CSV or Parquet file, or a folder of them. SSH hosts get a copy</source>
        <translation>JSONL、JSON、CSV 或 Parquet 文件，或存有此类文件的文件夹。SSH 主机会得到一份拷贝</translation>
    </message>
    <message>
        <source>Held out unless there are validation files; by default a tenth, up to 500 records</source>
        <translation>没有验证文件时留作验证；默认为十分之一，最多 500 条记录</translation>
    </message>
    <message>
        <source>Further Python packages that each host must have, besides transformers, peft and datasets</source>
        <translation>除 transformers、peft 和 datasets 外，每台主机还必须具备的 Python 软件包</translation>
    </message>
    <message>
        <source>The run ends at epochs or steps, whichever comes first; with neither, after three epochs</source>
        <translation>达到轮数或步数即结束，以先到者为准；都未设置时训练三轮</translation>
    </message>
    <message>
        <source>Give this in place of the global batch to let the batch grow with the ranks</source>
        <translation>用此项代替全局批大小，可使批次随 rank 数增大</translation>
    </message>
    <message>
        <source>The records of one step, summed over all ranks</source>
        <translation>每一步的记录数，为所有 rank 之和</translation>
    </message>
    <message>
        <source>By default 0, as in the Trainer of transformers</source>
        <translation>默认为 0，与 transformers 的 Trainer 相同</translation>
    </message>
</context>
<context>
    <name>paceline::FieldTable</name>
    <message>
        <source>Model parallel</source>
        <translation>模型并行</translation>
    </message>
    <message>
        <source>Pipeline</source>
        <translation>流水线</translation>
    </message>
    <message>
        <source>Stages</source>
        <translation>阶段数</translation>
    </message>
    <message>
        <source>Pipeline schedule</source>
        <translation>流水线调度</translation>
    </message>
    <message>
        <source>Micro-batches</source>
        <translation>微批次数</translation>
    </message>
    <message>
        <source>samples</source>
        <translation>样本</translation>
    </message>
    <message>
        <source>Ranks per layer</source>
        <translation>每层 rank 数</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>切分方式</translation>
    </message>
    <message>
        <source>Placement by hand</source>
        <translation>手动放置</translation>
    </message>
    <message>
        <source>Stage devices</source>
        <translation>阶段设备</translation>
    </message>
    <message>
        <source>Placement</source>
        <translation>放置</translation>
    </message>
    <message>
        <source>Devices</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>SSH</source>
        <translation>SSH</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>An interpreter with PyTorch 2.8 or newer</source>
        <translation>装有 PyTorch 2.8 或更高版本的解释器</translation>
    </message>
    <message>
        <source>Largest batch</source>
        <translation>最大批大小</translation>
    </message>
    <message>
        <source>Data folder</source>
        <translation>数据文件夹</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>The IP address for training traffic; by default the one that SSH uses</source>
        <translation>用于训练通信的 IP 地址；默认为 SSH 所用的地址</translation>
    </message>
    <message>
        <source>Environment</source>
        <translation>环境变量</translation>
    </message>
    <message>
        <source>All hosts</source>
        <translation>所有主机</translation>
    </message>
    <message>
        <source>SSH configuration</source>
        <translation>SSH 配置</translation>
    </message>
    <message>
        <source>When something fails</source>
        <translation>故障处理</translation>
    </message>
    <message>
        <source>Restarts</source>
        <translation>重启次数</translation>
    </message>
    <message>
        <source>Fewest ranks</source>
        <translation>最少 rank 数</translation>
    </message>
    <message>
        <source>seconds</source>
        <translation>秒</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>训练</translation>
    </message>
    <message>
        <source>Length and batches</source>
        <translation>长度与批次</translation>
    </message>
    <message>
        <source>Epochs</source>
        <translation>轮数</translation>
    </message>
    <message>
        <source>The run ends at epochs or steps, whichever comes first; with neither, after one epoch</source>
        <translation>达到轮数或步数即结束，以先到者为准；都未设置时训练一轮</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Batch per replica</source>
        <translation>每副本批大小</translation>
    </message>
    <message>
        <source>Global batch</source>
        <translation>全局批大小</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>学习率调度</translation>
    </message>
    <message>
        <source>Warm-up</source>
        <translation>预热</translation>
    </message>
    <message>
        <source>steps</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Optimiser</source>
        <translation>优化器</translation>
    </message>
    <message>
        <source>Weight decay</source>
        <translation>权重衰减</translation>
    </message>
    <message>
        <source>By default 0.01 for adamw, else 0</source>
        <translation>adamw 默认为 0.01，其他为 0</translation>
    </message>
    <message>
        <source>Momentum</source>
        <translation>动量</translation>
    </message>
    <message>
        <source>The share of the last update that is kept</source>
        <translation>上次更新被保留的比例</translation>
    </message>
    <message>
        <source>Betas</source>
        <translation>Betas</translation>
    </message>
    <message>
        <source>Decay of the first and second moments</source>
        <translation>一阶矩和二阶矩的衰减率</translation>
    </message>
    <message>
        <source>Memory and speed</source>
        <translation>内存与速度</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>Loader processes</source>
        <translation>加载进程数</translation>
    </message>
    <message>
        <source>Start and order</source>
        <translation>初始化与顺序</translation>
    </message>
    <message>
        <source>Start from</source>
        <translation>初始权重</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>Shuffle</source>
        <translation>打乱顺序</translation>
    </message>
    <message>
        <source>Steps per epoch</source>
        <translation>每轮步数</translation>
    </message>
    <message>
        <source>Optimiser details</source>
        <translation>优化器细节</translation>
    </message>
    <message>
        <source>Dampening</source>
        <translation>阻尼</translation>
    </message>
    <message>
        <source>The share of each gradient left out of the momentum</source>
        <translation>每个梯度中不计入动量的比例</translation>
    </message>
    <message>
        <source>Nesterov</source>
        <translation>Nesterov</translation>
    </message>
    <message>
        <source>Epsilon</source>
        <translation>Epsilon</translation>
    </message>
    <message>
        <source>AMSGrad</source>
        <translation>AMSGrad</translation>
    </message>
    <message>
        <source>Averaging</source>
        <translation>参数平均</translation>
    </message>
    <message>
        <source>Policy</source>
        <translation>策略</translation>
    </message>
    <message>
        <source>Overhead target</source>
        <translation>开销目标</translation>
    </message>
    <message>
        <source>Divergence threshold</source>
        <translation>偏离度阈值</translation>
    </message>
    <message>
        <source>Shares</source>
        <translation>份额</translation>
    </message>
    <message>
        <source>Shares of the work</source>
        <translation>工作份额</translation>
    </message>
    <message>
        <source>Safeguards</source>
        <translation>保护措施</translation>
    </message>
    <message>
        <source>Gradient norm limit</source>
        <translation>梯度范数上限</translation>
    </message>
    <message>
        <source>Learning-rate scaling</source>
        <translation>学习率缩放</translation>
    </message>
    <message>
        <source>Outer optimiser</source>
        <translation>外层优化器</translation>
    </message>
    <message>
        <source>By default 1 for slowmo, 0.7 for diloco</source>
        <translation>slowmo 默认为 1，diloco 默认为 0.7</translation>
    </message>
    <message>
        <source>Outer momentum</source>
        <translation>外层动量</translation>
    </message>
    <message>
        <source>By default 0.5 for slowmo, 0.9 for diloco</source>
        <translation>slowmo 默认为 0.5，diloco 默认为 0.9</translation>
    </message>
    <message>
        <source>Transport</source>
        <translation>传输</translation>
    </message>
    <message>
        <source>Backend</source>
        <translation>后端</translation>
    </message>
    <message>
        <source>auto is NCCL if every rank has its own GPU. cpu is Gloo, through host memory, for any devices</source>
        <translation>若每个 rank 都独占一块 GPU，auto 即 NCCL。cpu 即 Gloo，经主机内存传输，适用于任何设备</translation>
    </message>
    <message>
        <source>Compression</source>
        <translation>压缩</translation>
    </message>
    <message>
        <source>Mode</source>
        <translation>模式</translation>
    </message>
    <message>
        <source>Slow rank</source>
        <translation>慢速 rank</translation>
    </message>
    <message>
        <source>Speed ratio</source>
        <translation>速度比</translation>
    </message>
    <message>
        <source>Largest lead</source>
        <translation>最大领先量</translation>
    </message>
    <message>
        <source>Late after</source>
        <translation>迟到时限</translation>
    </message>
    <message>
        <source>Workload</source>
        <translation>工作负载</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Names the run and its directory; by default, the file&apos;s name</source>
        <translation>任务及其目录的名称；默认为文件名</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Your own code</source>
        <translation>自定义代码</translation>
    </message>
    <message>
        <source>Python workload</source>
        <translation>Python 工作负载</translation>
    </message>
    <message>
        <source>module:attribute of the factory that makes your model, data and loss</source>
        <translation>创建模型、数据和损失的工厂函数，写成 module:attribute</translation>
    </message>
    <message>
        <source>Workload settings</source>
        <translation>工作负载设置</translation>
    </message>
    <message>
        <source>Script</source>
        <translation>脚本</translation>
    </message>
    <message>
        <source>A program written for torchrun. It keeps its own training loop and averaging</source>
        <translation>为 torchrun 编写的程序。它沿用自己的训练循环和平均方式</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Module folders</source>
        <translation>模块文件夹</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>排除项</translation>
    </message>
    <message>
        <source>Patterns, as in .gitignore, that are not copied</source>
        <translation>不复制的文件模式，写法同 .gitignore</translation>
    </message>
    <message>
        <source>Packages</source>
        <translation>软件包</translation>
    </message>
    <message>
        <source>Identity and limits</source>
        <translation>标识与限制</translation>
    </message>
    <message>
        <source>Workload ID</source>
        <translation>工作负载 ID</translation>
    </message>
    <message>
        <source>Groups runs and labels artifacts</source>
        <translation>用于任务分组和标记制品</translation>
    </message>
    <message>
        <source>Workload name</source>
        <translation>工作负载名称</translation>
    </message>
    <message>
        <source>Labels runs and artifacts</source>
        <translation>用于标记任务和制品</translation>
    </message>
    <message>
        <source>Runs on</source>
        <translation>运行设备</translation>
    </message>
    <message>
        <source>Model hash</source>
        <translation>模型哈希</translation>
    </message>
    <message>
        <source>auto, or the hash that the model must have</source>
        <translation>auto，或模型必须匹配的哈希</translation>
    </message>
    <message>
        <source>Changes accepted</source>
        <translation>接受的变更</translation>
    </message>
    <message>
        <source>Which of hot, warm and cold changes a run accepts</source>
        <translation>任务接受 hot、warm、cold 中的哪些变更</translation>
    </message>
    <message>
        <source>Format version</source>
        <translation>格式版本</translation>
    </message>
    <message>
        <source>The version of the run file&apos;s format</source>
        <translation>任务文件格式的版本</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Data set</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Folder or file</source>
        <translation>文件夹或文件</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>How the files are stored</source>
        <translation>文件的存储方式</translation>
    </message>
    <message>
        <source>Label column</source>
        <translation>标签列</translation>
    </message>
    <message>
        <source>Sequence length</source>
        <translation>序列长度</translation>
    </message>
    <message>
        <source>bytes</source>
        <translation>字节</translation>
    </message>
    <message>
        <source>Validation share</source>
        <translation>验证集比例</translation>
    </message>
    <message>
        <source>Standardise</source>
        <translation>标准化</translation>
    </message>
    <message>
        <source>Integrity</source>
        <translation>完整性</translation>
    </message>
    <message>
        <source>Data hash</source>
        <translation>数据哈希</translation>
    </message>
    <message>
        <source>auto, or the hash that the data must have on every host</source>
        <translation>auto，或每台主机上的数据必须匹配的哈希</translation>
    </message>
    <message>
        <source>Artifacts</source>
        <translation>制品</translation>
    </message>
    <message>
        <source>Recording</source>
        <translation>记录</translation>
    </message>
    <message>
        <source>Runs folder</source>
        <translation>任务文件夹</translation>
    </message>
    <message>
        <source>Evaluate every</source>
        <translation>评估间隔</translation>
    </message>
    <message>
        <source>epochs</source>
        <translation>轮</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Checkpoints</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>Save every</source>
        <translation>保存间隔</translation>
    </message>
    <message>
        <source>Also save every</source>
        <translation>额外保存间隔</translation>
    </message>
    <message>
        <source>Published weights</source>
        <translation>发布的权重</translation>
    </message>
    <message>
        <source>Weights format</source>
        <translation>权重格式</translation>
    </message>
    <message>
        <source>How published weights are stored</source>
        <translation>发布的权重的存储方式</translation>
    </message>
    <message>
        <source>Weights precision</source>
        <translation>权重精度</translation>
    </message>
    <message>
        <source>Storage</source>
        <translation>存储</translation>
    </message>
    <message>
        <source>Chunk size</source>
        <translation>分块大小</translation>
    </message>
    <message>
        <source>Arguments to resume</source>
        <translation>恢复时的参数</translation>
    </message>
    <message>
        <source>Added to the arguments on a restart or a resume, such as --resume</source>
        <translation>重启或恢复时追加到参数之后，例如 --resume</translation>
    </message>
    <message>
        <source>Fetch up to</source>
        <translation>取回上限</translation>
    </message>
    <message>
        <source>MB</source>
        <translation>MB</translation>
    </message>
    <message>
        <source>And at least every</source>
        <translation>且至少每隔</translation>
    </message>
    <message>
        <source>minutes</source>
        <translation>分钟</translation>
    </message>
    <message>
        <source>Best by</source>
        <translation>最佳的依据</translation>
    </message>
    <message>
        <source>The validation metric whose best checkpoint is always kept; none keeps no best</source>
        <translation>始终保留该验证指标最佳的检查点；none 表示不保留最佳</translation>
    </message>
    <message>
        <source>Best is</source>
        <translation>最佳取值</translation>
    </message>
    <message>
        <source>Extra variables for all ranks. ~ and $NAME are expanded on each host</source>
        <translation>所有 rank 的额外变量。~ 和 $NAME 在各主机上展开</translation>
    </message>
    <message>
        <source>Forwarded variables</source>
        <translation>传递的变量</translation>
    </message>
    <message>
        <source>Names, such as HF_TOKEN or WANDB_*, whose values all ranks get from your shell. The values are never stored</source>
        <translation>变量名（如 HF_TOKEN 或 WANDB_*），所有 rank 从您的 shell 获得其值。这些值从不保存</translation>
    </message>
    <message>
        <source>Input columns</source>
        <translation>输入列</translation>
    </message>
    <message>
        <source>Drop columns</source>
        <translation>丢弃的列</translation>
    </message>
    <message>
        <source>Categorical columns</source>
        <translation>类别列</translation>
    </message>
    <message>
        <source>Columns that are one-hot encoded, even if they hold numbers</source>
        <translation>即使内容是数字也进行独热编码的列</translation>
    </message>
    <message>
        <source>Header</source>
        <translation>表头</translation>
    </message>
    <message>
        <source>Whether the first row names the columns. auto compares it with the rows below</source>
        <translation>第一行是否为列名。auto 会将其与下面的行比较</translation>
    </message>
    <message>
        <source>Table reader</source>
        <translation>表格读取器</translation>
    </message>
    <message>
        <source>1 reads a table as Paceline 0.1 did, with row counters as inputs. Resuming a run of 0.1 sets it</source>
        <translation>1 表示按 Paceline 0.1 的方式读取表格，行号列也作为输入。恢复 0.1 的运行时会自动设置</translation>
    </message>
    <message>
        <source>Drop the last batch</source>
        <translation>丢弃最后一个批次</translation>
    </message>
    <message>
        <source>Leaves out an epoch&apos;s last global batch if it isn&apos;t full</source>
        <translation>如果一个轮次的最后一个全局批次不满，则将其丢弃</translation>
    </message>
    <message>
        <source>Also copied</source>
        <translation>额外复制项</translation>
    </message>
    <message>
        <source>Patterns, as in .gitignore, that are copied although they are ignored or in a hidden folder</source>
        <translation>即使被忽略或位于隐藏文件夹中也要复制的文件模式，写法同 .gitignore</translation>
    </message>
    <message>
        <source>Each run gets a directory of its own in this folder</source>
        <translation>每个任务在此文件夹中都有自己的目录</translation>
    </message>
    <message>
        <source>How much of the files that your code writes is fetched from each SSH host. &apos;paceline fetch&apos; gets the rest</source>
        <translation>从每台 SSH 主机最多取回多少代码写出的文件。其余的可用 &apos;paceline fetch&apos; 取回</translation>
    </message>
    <message>
        <source>Records when each rank computes, communicates and waits. Metrics are recorded either way</source>
        <translation>记录各 rank 何时计算、通信和等待。无论是否开启都会记录指标</translation>
    </message>
    <message>
        <source>The epochs between checkpoints; 0 turns these off. A checkpoint is also saved at the end, on stopping and on a failure</source>
        <translation>两个检查点之间相隔的 epoch 数；0 表示不按 epoch 保存。结束、停止和失败时也会保存检查点</translation>
    </message>
    <message>
        <source>The steps between further checkpoints within an epoch</source>
        <translation>一个 epoch 之内额外保存检查点的间隔步数</translation>
    </message>
    <message>
        <source>The longest time between checkpoints; 0 sets no limit. auto is 10 minutes, or longer if saving would take over 2% of the time</source>
        <translation>两个检查点之间的最长时间；0 表示不限。auto 为 10 分钟，若保存耗时超过 2% 则更长</translation>
    </message>
    <message>
        <source>Checkpoints to keep</source>
        <translation>保留的检查点数</translation>
    </message>
    <message>
        <source>How many of the newest checkpoints and artifacts are kept. The best one is kept as well</source>
        <translation>保留最新的多少个检查点和制品。最佳的那个也会保留</translation>
    </message>
    <message>
        <source>The type that published weights are converted to</source>
        <translation>发布的权重要转换成的数据类型</translation>
    </message>
    <message>
        <source>Artifacts are stored in chunks of this size</source>
        <translation>制品按此大小分块存储</translation>
    </message>
    <message>
        <source>Data parallelism</source>
        <translation>数据并行</translation>
    </message>
    <message>
        <source>sync all-reduces the gradients in every step, like DDP. cadence is Local SGD: each rank trains as many batches as suit its speed, and then the weights are averaged. async is Local SGD with the all-reduce in the background</source>
        <translation>sync 像 DDP 一样每步对梯度做 all-reduce。cadence 即 Local SGD：各 rank 按自身速度训练若干批次，再对权重求平均。async 是在后台做 all-reduce 的 Local SGD</translation>
    </message>
    <message>
        <source>Local SGD round</source>
        <translation>Local SGD 轮次</translation>
    </message>
    <message>
        <source>Local steps</source>
        <translation>本地步数</translation>
    </message>
    <message>
        <source>The batches that the slowest rank trains in a round. Paceline adapts this to the overhead target; a number sets both its start and its minimum</source>
        <translation>最慢的 rank 在一个轮次中训练的批次数。Paceline 会按开销目标调整；给定的数字既是初始值也是下限</translation>
    </message>
    <message>
        <source>Most local steps</source>
        <translation>本地步数上限</translation>
    </message>
    <message>
        <source>The number of local steps never grows past this</source>
        <translation>本地步数不会超过此值</translation>
    </message>
    <message>
        <source>The time that the all-reduce may take, as a fraction of a round&apos;s training time. Above it, rounds get longer</source>
        <translation>all-reduce 可占用的时间，以一个轮次训练时间的比例表示。超过时轮次会变长</translation>
    </message>
    <message>
        <source>How far a replica&apos;s weights may drift from the average, relative to its norm. Above this, rounds stop growing; above twice this, they are halved</source>
        <translation>副本的权重可偏离平均值多远（相对于平均值的范数）。超过此值，轮次不再变长；超过两倍则减半</translation>
    </message>
    <message>
        <source>Fixes each replica&apos;s share of the samples. Give one number per replica, and larger ones to faster replicas</source>
        <translation>固定每个副本分到的样本份额。每个副本一个数，越快的副本数值越大</translation>
    </message>
    <message>
        <source>Clips the norm of the all-reduced gradient under sync, and of each rank&apos;s own gradient under Local SGD</source>
        <translation>在 sync 下裁剪 all-reduce 之后的梯度范数，在 Local SGD 下裁剪各 rank 自己的梯度范数</translation>
    </message>
    <message>
        <source>The learning rate is multiplied by 1 + this x (replicas - 1), so 1 gives linear scaling</source>
        <translation>学习率乘以 1 + 此值 x (副本数 - 1)，因此 1 即线性缩放</translation>
    </message>
    <message>
        <source>Treats each round&apos;s change of the averaged weights as a gradient, and applies momentum to it, as SlowMo and DiLoCo do</source>
        <translation>像 SlowMo 和 DiLoCo 那样，把每个轮次中平均权重的变化当作梯度，并对其施加动量</translation>
    </message>
    <message>
        <source>Outer learning rate</source>
        <translation>外层学习率</translation>
    </message>
    <message>
        <source>Sends 16 bits a value, and adds the rounding error to the next all-reduce</source>
        <translation>每个值只发送 16 位，并把舍入误差加到下一次 all-reduce 中</translation>
    </message>
    <message>
        <source>A shorthand for backend and policy, such as sync, nccl-sync or cpu-cadence. solo-N makes rank N train alone</source>
        <translation>后端和策略的简写，如 sync、nccl-sync 或 cpu-cadence。solo-N 表示只由 rank N 训练</translation>
    </message>
    <message>
        <source>Load balancing</source>
        <translation>负载均衡</translation>
    </message>
    <message>
        <source>Adaptive shares</source>
        <translation>动态份额</translation>
    </message>
    <message>
        <source>Keeps adjusting each rank&apos;s share of the samples to its measured speed. auto is on, unless the policy is sync or the shares are fixed</source>
        <translation>按实测速度持续调整各 rank 的样本份额。auto 表示开启，除非策略为 sync 或份额已固定</translation>
    </message>
    <message>
        <source>A rank that you know to be slow. It gets a smaller share until the speeds have been measured</source>
        <translation>已知较慢的 rank。在测出速度之前，它分到的份额较小</translation>
    </message>
    <message>
        <source>How many times as fast as the slow rank the other ranks are</source>
        <translation>其他 rank 的速度是慢速 rank 的多少倍</translation>
    </message>
    <message>
        <source>How many more batches than the slowest rank any rank may train in a round</source>
        <translation>在一个轮次中，任一 rank 最多可比最慢的 rank 多训练多少个批次</translation>
    </message>
    <message>
        <source>A rank that keeps the others waiting this long is reported as late</source>
        <translation>让其他 rank 等待这么久的 rank 会被报告为迟到</translation>
    </message>
    <message>
        <source>The number of pipeline stages. Each is a range of consecutive layers on its own device</source>
        <translation>流水线的阶段数。每个阶段是一段连续的层，位于各自的设备上</translation>
    </message>
    <message>
        <source>The order of forward and backward passes. 1f1b holds fewer activations than gpipe. interleaved gives each device several stages, and idles less</source>
        <translation>前向与反向传播的顺序。1f1b 保留的激活值比 gpipe 少。interleaved 让每个设备承担多个阶段，空闲更少</translation>
    </message>
    <message>
        <source>How many micro-batches a replica&apos;s batch is split into; by default four for each device of the pipeline</source>
        <translation>每个副本的批次拆成多少个微批次；默认流水线中每个设备四个</translation>
    </message>
    <message>
        <source>Micro-batch size</source>
        <translation>微批大小</translation>
    </message>
    <message>
        <source>The largest size of a micro-batch. Give this or the number of micro-batches</source>
        <translation>微批次的最大大小。此项与微批次数二选一</translation>
    </message>
    <message>
        <source>Tensor parallelism</source>
        <translation>张量并行</translation>
    </message>
    <message>
        <source>The tensor-parallel size: how many ranks share each linear layer and transformer block of a built-in model</source>
        <translation>张量并行度：由多少个 rank 分担内置模型的每个线性层和 Transformer 块</translation>
    </message>
    <message>
        <source>Splits linear layers by output features (column) or by input features (row). auto pairs a column split with a row split</source>
        <translation>按输出特征（column）或输入特征（row）切分线性层。auto 将列切分与行切分配对使用</translation>
    </message>
    <message>
        <source>The device of each stage, as host/device or a rank&apos;s number; by default the stages follow the order of the ranks</source>
        <translation>每个阶段所用的设备，写作 主机/设备 或 rank 编号；默认按 rank 顺序分配</translation>
    </message>
    <message>
        <source>Tensor-parallel devices</source>
        <translation>张量并行设备</translation>
    </message>
    <message>
        <source>The device of each tensor-parallel rank, as host/device or a rank&apos;s number, listed stage after stage</source>
        <translation>每个张量并行 rank 所用的设备，写作 主机/设备 或 rank 编号，按阶段依次列出</translation>
    </message>
    <message>
        <source>Maps a layer&apos;s number or name to its place: auto, {stage: N}, {device: D} or {split: [D, ...]}</source>
        <translation>按层的编号或名称指定其位置：auto、{stage: N}、{device: D} 或 {split: [D, ...]}</translation>
    </message>
    <message>
        <source>The machines that the ranks run on; by default this machine alone</source>
        <translation>运行各 rank 的机器；默认仅本机</translation>
    </message>
    <message>
        <source>The name that is shown beside the host&apos;s ranks</source>
        <translation>显示在该主机各 rank 旁的名称</translation>
    </message>
    <message>
        <source>An SSH alias or user@host:port. Leave it out for this machine</source>
        <translation>SSH 别名或 user@host:port。本机则不填</translation>
    </message>
    <message>
        <source>Each entry starts one rank: cuda:N, cpu, or cpu:0-3 to pin it to cores. auto takes every free GPU, or else one CPU rank</source>
        <translation>每一项启动一个 rank：cuda:N、cpu，或用 cpu:0-3 绑定核心。auto 使用所有空闲 GPU，否则使用一个 CPU rank</translation>
    </message>
    <message>
        <source>The most samples that a rank of this host computes at once. A larger batch is split, and its gradients are accumulated</source>
        <translation>该主机的一个 rank 一次最多计算的样本数。更大的批次会被拆分并累积梯度</translation>
    </message>
    <message>
        <source>Where Paceline keeps its files on the host; by default ~/.local/share/paceline</source>
        <translation>Paceline 在该主机上存放文件的位置；默认为 ~/.local/share/paceline</translation>
    </message>
    <message>
        <source>Where the host already has the data set, so that it isn&apos;t copied</source>
        <translation>该主机上已有数据集的位置，这样就不必复制</translation>
    </message>
    <message>
        <source>Extra environment variables for this host&apos;s ranks, such as NCCL_DEBUG</source>
        <translation>该主机各 rank 的额外环境变量，如 NCCL_DEBUG</translation>
    </message>
    <message>
        <source>The interpreter for hosts that name none; by default that of Paceline&apos;s own environment</source>
        <translation>未指定解释器的主机所用的解释器；默认使用 Paceline 自己的环境</translation>
    </message>
    <message>
        <source>An SSH configuration file to use in place of ~/.ssh/config</source>
        <translation>用来代替 ~/.ssh/config 的 SSH 配置文件</translation>
    </message>
    <message>
        <source>How many times a failed run is launched again, and how many times an hour a lost rank is restarted. By default 3, or 0 for a script</source>
        <translation>失败的任务最多重新启动几次，以及丢失的 rank 每小时最多重启几次。默认为 3，脚本为 0</translation>
    </message>
    <message>
        <source>If fewer ranks than this remain, the run saves a checkpoint and is launched again</source>
        <translation>剩余 rank 少于此数时，任务会保存检查点并重新启动</translation>
    </message>
    <message>
        <source>Heartbeat timeout</source>
        <translation>心跳超时</translation>
    </message>
    <message>
        <source>A rank that sends no heartbeat for this long is dropped from the run</source>
        <translation>这么长时间没有心跳的 rank 会被移出任务</translation>
    </message>
    <message>
        <source>Hang timeout</source>
        <translation>卡住超时</translation>
    </message>
    <message>
        <source>A rank that makes no progress for this long is dropped from the run</source>
        <translation>这么长时间没有进展的 rank 会被移出任务</translation>
    </message>
    <message>
        <source>Isolation timeout</source>
        <translation>孤立超时</translation>
    </message>
    <message>
        <source>A rank that can reach neither the other ranks nor the supervisor for this long saves a checkpoint and ends</source>
        <translation>rank 这么长时间联系不上其他 rank 和监管进程时，会保存检查点并退出</translation>
    </message>
    <message>
        <source>The data is copied to each SSH host that has no data_root. Your own code finds its path in PACELINE_DATA</source>
        <translation>数据会复制到每个未设置 data_root 的 SSH 主机。自定义代码可从 PACELINE_DATA 获得其路径</translation>
    </message>
    <message>
        <source>The column to predict, by name or by number from 0; by default the one named label, target or class, or else the last</source>
        <translation>要预测的列，用名称或从 0 起的编号指定；默认为名为 label、target 或 class 的列，否则为最后一列</translation>
    </message>
    <message>
        <source>The model&apos;s inputs, by name or by number from 0; by default all columns but row counters, dates and nearly unique text</source>
        <translation>模型的输入列，用名称或从 0 起的编号指定；默认为除行号、日期和几乎不重复的文本之外的所有列</translation>
    </message>
    <message>
        <source>Columns to leave out of the model&apos;s inputs</source>
        <translation>不作为模型输入的列</translation>
    </message>
    <message>
        <source>The length of each sample that is cut from the text</source>
        <translation>从文本中截取的每个样本的长度</translation>
    </message>
    <message>
        <source>The fraction of the samples that is held out for validation, if the folder has no validation files</source>
        <translation>文件夹中没有验证文件时，留作验证的样本比例</translation>
    </message>
    <message>
        <source>Scales the inputs to mean 0 and standard deviation 1. If this is off, bytes are scaled to the range 0 to 1</source>
        <translation>将输入缩放为均值 0、标准差 1。关闭时，字节值缩放到 0 至 1</translation>
    </message>
    <message>
        <source>The run ends after this many steps. A step is one global batch</source>
        <translation>任务在这么多步后结束。一步即一个全局批次</translation>
    </message>
    <message>
        <source>By default 32, unless the global batch is given instead. A replica is one rank, or several in a model-parallel run</source>
        <translation>默认为 32，除非改设全局批大小。一个副本就是一个 rank，模型并行时则是多个</translation>
    </message>
    <message>
        <source>The batch size summed over all replicas. Give this or the batch per replica</source>
        <translation>所有副本的批大小之和。此项与每副本批大小二选一</translation>
    </message>
    <message>
        <source>The base learning rate, before the schedule and any scaling by the number of replicas</source>
        <translation>基础学习率，即应用调度和按副本数缩放之前的值</translation>
    </message>
    <message>
        <source>The learning rate rises linearly over this many steps</source>
        <translation>学习率在这么多步内线性上升</translation>
    </message>
    <message>
        <source>Final learning rate</source>
        <translation>最终学习率</translation>
    </message>
    <message>
        <source>The learning rate that the schedule reaches at the end of the run</source>
        <translation>任务结束时调度达到的学习率</translation>
    </message>
    <message>
        <source>Decay every</source>
        <translation>衰减间隔</translation>
    </message>
    <message>
        <source>How long each learning rate is kept, like step_size of StepLR</source>
        <translation>每个学习率保持多久，相当于 StepLR 的 step_size</translation>
    </message>
    <message>
        <source>Decay factor</source>
        <translation>衰减系数</translation>
    </message>
    <message>
        <source>Multiplies the learning rate at each decay, like gamma of StepLR</source>
        <translation>每次衰减时学习率乘以此值，相当于 StepLR 的 gamma</translation>
    </message>
    <message>
        <source>The optimiser has the same options and defaults as in torch.optim</source>
        <translation>优化器的选项和默认值与 torch.optim 相同</translation>
    </message>
    <message>
        <source>Gradient accumulation</source>
        <translation>梯度累积</translation>
    </message>
    <message>
        <source>How many accumulation chunks a rank splits its batch into. The batch size stays the same, but it takes less memory</source>
        <translation>每个 rank 把批次拆成多少个累积块。批大小不变，但占用内存更少</translation>
    </message>
    <message>
        <source>Worker processes that load samples for each rank, like num_workers of DataLoader</source>
        <translation>为每个 rank 加载样本的工作进程数，相当于 DataLoader 的 num_workers</translation>
    </message>
    <message>
        <source>A file with the initial weights, as safetensors or a PyTorch state dict</source>
        <translation>初始权重文件，格式为 safetensors 或 PyTorch state dict</translation>
    </message>
    <message>
        <source>Determines the initial weights, the order of the samples, and dropout</source>
        <translation>决定初始权重、样本顺序和 dropout</translation>
    </message>
    <message>
        <source>Trains on the samples in a new order in each epoch</source>
        <translation>每个 epoch 都以新的顺序训练样本</translation>
    </message>
    <message>
        <source>Ends each epoch after at most this many steps</source>
        <translation>每个 epoch 最多运行这么多步</translation>
    </message>
    <message>
        <source>Uses Nesterov momentum, which needs a momentum above 0 and no dampening</source>
        <translation>使用 Nesterov 动量，要求动量大于 0 且没有阻尼</translation>
    </message>
    <message>
        <source>Is added to the denominator of Adam&apos;s update, for numerical stability</source>
        <translation>加到 Adam 更新的分母上，以保证数值稳定</translation>
    </message>
    <message>
        <source>Uses the largest second moment so far in place of the current one</source>
        <translation>使用迄今最大的二阶矩，而不是当前的二阶矩</translation>
    </message>
    <message>
        <source>The layers of a built-in model. Each takes the output of the one before it, unless it names its inputs</source>
        <translation>内置模型的各层。除非指定了输入，每层都接收前一层的输出</translation>
    </message>
    <message>
        <source>Use cross_entropy for classification, and mse for regression</source>
        <translation>分类用 cross_entropy，回归用 mse</translation>
    </message>
    <message>
        <source>Your own settings, which are passed to the factory</source>
        <translation>传给工厂函数的自定义设置</translation>
    </message>
    <message>
        <source>The script&apos;s command-line arguments</source>
        <translation>脚本的命令行参数</translation>
    </message>
    <message>
        <source>Folders of code that are copied at launch and put on Python&apos;s module path; by default the run file&apos;s folder, or the script&apos;s if it lies outside that</source>
        <translation>启动时复制并加入 Python 模块路径的代码文件夹；默认为任务文件所在的文件夹，脚本在其之外时则为脚本所在的文件夹</translation>
    </message>
    <message>
        <source>Python packages that each host must have. They are checked before the launch</source>
        <translation>每台主机都必须具备的 Python 软件包。启动前会检查</translation>
    </message>
    <message>
        <source>The kind of device that the workload needs. A run with ranks on other devices is refused</source>
        <translation>工作负载所需的设备类型。有 rank 位于其他设备上的任务会被拒绝</translation>
    </message>
    <message>
        <source>Whether the metric&apos;s lowest or highest value is the best. auto uses its name: min for a loss, max for an accuracy</source>
        <translation>指标是越低越好还是越高越好。auto 按名称判断：损失用 min，准确率用 max</translation>
    </message>
    <message>
        <source>Paceline&apos;s folder</source>
        <translation>Paceline 文件夹</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>private encrypts the traffic between hosts, and finds a route through any firewall. trusted connects the ranks directly and without encryption, for a VPN or InfiniBand</source>
        <translation>private 会加密主机之间的流量，并找到穿过防火墙的路由。trusted 让各 rank 不加密地直接连接，适用于 VPN 或 InfiniBand</translation>
    </message>
    <message>
        <source>Write in the background</source>
        <translation>在后台写入</translation>
    </message>
    <message>
        <source>Trains on while a checkpoint is written, if the host has the memory for a copy of it</source>
        <translation>若主机内存放得下副本，则在写入检查点时继续训练</translation>
    </message>
    <message>
        <source>The type in which the forward and backward passes compute. The weights stay fp32. auto takes bf16 or fp16 if all devices compute fast in it</source>
        <translation>前向和反向传播计算所用的类型。权重保持 fp32。若所有设备都能快速计算，auto 会选择 bf16 或 fp16</translation>
    </message>
    <message>
        <source>Compile the model</source>
        <translation>编译模型</translation>
    </message>
    <message>
        <source>Runs the model through torch.compile. The first step then takes much longer</source>
        <translation>通过 torch.compile 运行模型。第一步因此会慢很多</translation>
    </message>
    <message>
        <source>TF32</source>
        <translation>TF32</translation>
    </message>
    <message>
        <source>Lets Ampere and newer GPUs round fp32 inputs to 10 bits, which is faster. auto keeps PyTorch&apos;s default: in convolutions, but not in matrix products</source>
        <translation>允许 Ampere 及更新的 GPU 将 fp32 输入舍入到 10 位，速度更快。auto 保持 PyTorch 的默认值：用于卷积，不用于矩阵乘法</translation>
    </message>
    <message>
        <source>cuDNN benchmark</source>
        <translation>cuDNN 基准测试</translation>
    </message>
    <message>
        <source>Lets cuDNN time its convolution algorithms for each new shape, and take the fastest</source>
        <translation>让 cuDNN 对每种新形状测量其卷积算法，并选用最快的</translation>
    </message>
    <message>
        <source>Split when out of memory</source>
        <translation>内存不足时拆分</translation>
    </message>
    <message>
        <source>Lets a rank that runs out of memory try again with smaller chunks, if a test shows the same loss</source>
        <translation>若测试显示损失相同，允许内存不足的 rank 用更小的分块重试</translation>
    </message>
    <message>
        <source>How often the model is evaluated on the validation data, as it also is at the end. 0 turns evaluation off, unless eval_every_steps is given</source>
        <translation>每隔多久在验证数据上评估模型，结束时也会评估。0 表示不评估，除非设置了 eval_every_steps</translation>
    </message>
    <message>
        <source>Also evaluate every</source>
        <translation>额外评估间隔</translation>
    </message>
    <message>
        <source>The steps between further evaluations within an epoch</source>
        <translation>一轮之内每隔多少步额外评估一次</translation>
    </message>
    <message>
        <source>Frozen weights</source>
        <translation>冻结权重</translation>
    </message>
    <message>
        <source>store keeps them once for the whole run. rebuild keeps only their checksums, and relies on the workload to build the same weights again</source>
        <translation>store 为整个任务保存一份。rebuild 只保存校验和，依靠工作负载重新构建出相同的权重</translation>
    </message>
    <message>
        <source>Pretrained model</source>
        <translation>预训练模型</translation>
    </message>
    <message>
        <source>A name on the Hugging Face Hub, such as HuggingFaceTB/SmolLM2-135M-Instruct, or a folder</source>
        <translation>Hugging Face Hub 上的名称（如 HuggingFaceTB/SmolLM2-135M-Instruct），或文件夹</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>方法</translation>
    </message>
    <message>
        <source>lora trains a small adapter beside the frozen model, and full trains all weights</source>
        <translation>lora 冻结模型并另外训练一个小型 Adapter，full 训练全部权重</translation>
    </message>
    <message>
        <source>LoRA rank</source>
        <translation>LoRA 秩</translation>
    </message>
    <message>
        <source>The inner size of the adapter&apos;s matrices, which peft calls r</source>
        <translation>Adapter 矩阵的内部维度，即 peft 中的 r</translation>
    </message>
    <message>
        <source>LoRA alpha</source>
        <translation>LoRA alpha</translation>
    </message>
    <message>
        <source>Target modules</source>
        <translation>目标模块</translation>
    </message>
    <message>
        <source>The layers that get an adapter, such as q_proj; by default all linear layers but the output</source>
        <translation>要添加 Adapter 的层，如 q_proj；默认为输出层以外的所有线性层</translation>
    </message>
    <message>
        <source>Gradient checkpointing</source>
        <translation>梯度检查点</translation>
    </message>
    <message>
        <source>Computes the activations again in the backward pass, which is slower and takes less memory</source>
        <translation>在反向传播时重新计算激活值，速度较慢，但占用内存更少</translation>
    </message>
    <message>
        <source>Sample answers</source>
        <translation>示例回答</translation>
    </message>
    <message>
        <source>Prompts</source>
        <translation>Prompt</translation>
    </message>
    <message>
        <source>The model answers these at each validation; by default three prompts of the validation data</source>
        <translation>每次验证时模型都会回答这些 Prompt；默认取验证数据中的三个</translation>
    </message>
    <message>
        <source>Longest answer</source>
        <translation>最大回答长度</translation>
    </message>
    <message>
        <source>Each answer ends after at most this many tokens. 0 turns the answers off</source>
        <translation>每个回答最多包含这么多个 token。0 表示不生成回答</translation>
    </message>
    <message>
        <source>tokens</source>
        <translation>token</translation>
    </message>
    <message>
        <source>Model details</source>
        <translation>模型详情</translation>
    </message>
    <message>
        <source>Revision</source>
        <translation>修订版本</translation>
    </message>
    <message>
        <source>A branch, tag or commit on the hub; by default main. A run keeps the commit that it began with</source>
        <translation>Hub 上的分支、tag 或 commit；默认为 main。任务会一直使用开始时的 commit</translation>
    </message>
    <message>
        <source>Type of the frozen weights</source>
        <translation>冻结权重的类型</translation>
    </message>
    <message>
        <source>auto is the type of training.precision. Trained weights are always fp32</source>
        <translation>auto 即 training.precision 的类型。参与训练的权重始终为 fp32</translation>
    </message>
    <message>
        <source>LoRA dropout</source>
        <translation>LoRA dropout</translation>
    </message>
    <message>
        <source>The dropout on the adapter&apos;s inputs</source>
        <translation>作用于 Adapter 输入的 dropout</translation>
    </message>
    <message>
        <source>Run the model&apos;s own code</source>
        <translation>运行模型自带的代码</translation>
    </message>
    <message>
        <source>Lets Python code that comes with the model run on every host. Turn it on only if you trust its author</source>
        <translation>允许模型自带的 Python 代码在每台主机上运行。请仅在信任其作者时开启</translation>
    </message>
    <message>
        <source>Records</source>
        <translation>记录</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>任务类型</translation>
    </message>
    <message>
        <source>causal_lm learns to write, and classification to label a text. auto decides by the columns</source>
        <translation>causal_lm 学习生成文本，classification 学习为文本打标签。auto 根据列来决定</translation>
    </message>
    <message>
        <source>Longest record</source>
        <translation>最大记录长度</translation>
    </message>
    <message>
        <source>Longer records are cut short. The model&apos;s own limit applies if it is lower</source>
        <translation>更长的记录会被截断。若模型自身的上限更低，则以其为准</translation>
    </message>
    <message>
        <source>Text column</source>
        <translation>文本列</translation>
    </message>
    <message>
        <source>The column with plain text, or with the text to classify; by default the one named text</source>
        <translation>存放纯文本或待分类文本的列；默认为名为 text 的列</translation>
    </message>
    <message>
        <source>The column with the class of each text; by default the one named label</source>
        <translation>存放各文本类别的列；默认为名为 label 的列</translation>
    </message>
    <message>
        <source>Chat template</source>
        <translation>对话模板</translation>
    </message>
    <message>
        <source>A Jinja template that replaces the model&apos;s own, or stands in if the model has none</source>
        <translation>Jinja 模板，用于替换模型自带的模板，或在模型没有模板时使用</translation>
    </message>
    <message>
        <source>Stop early after</source>
        <translation>早停耐心值</translation>
    </message>
    <message>
        <source>The run ends once this many validations in a row have not improved on training.best_metric</source>
        <translation>连续这么多次验证中 training.best_metric 都没有改善时，任务即结束</translation>
    </message>
    <message>
        <source>validations</source>
        <translation>次验证</translation>
    </message>
    <message>
        <source>How the learning rate changes after the warm-up. plateau lowers it when training.best_metric stops improving</source>
        <translation>预热之后学习率如何变化。plateau 会在 training.best_metric 不再改善时降低学习率</translation>
    </message>
    <message>
        <source>Decay after</source>
        <translation>衰减耐心值</translation>
    </message>
    <message>
        <source>How many validations without an improvement are allowed before a decay, like patience of ReduceLROnPlateau</source>
        <translation>衰减前允许多少次验证没有改善，相当于 ReduceLROnPlateau 的 patience</translation>
    </message>
    <message>
        <source>The adapter&apos;s output is scaled by alpha divided by the rank</source>
        <translation>Adapter 的输出按 alpha 除以秩的值缩放</translation>
    </message>
</context>
<context>
    <name>paceline::Figures</name>
    <message>
        <source>Epoch %1 of %2</source>
        <translation>第 %1/%2 轮</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Throughput</source>
        <translation>吞吐量</translation>
    </message>
    <message>
        <source>samples/s</source>
        <translation>样本/秒</translation>
    </message>
    <message>
        <source>Idle</source>
        <translation>空闲</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>val %1</source>
        <translation>验证 %1</translation>
    </message>
    <message>
        <source>Val. accuracy</source>
        <translation>验证准确率</translation>
    </message>
    <message>
        <source>Divergence</source>
        <translation>偏离度</translation>
    </message>
    <message>
        <source>of %1</source>
        <translation>阈值 %1</translation>
    </message>
    <message>
        <source>weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>gradients</source>
        <translation>梯度</translation>
    </message>
    <message>
        <source>trained</source>
        <translation>已训练</translation>
    </message>
    <message>
        <source>left</source>
        <translation>剩余</translation>
    </message>
    <message>
        <source>No progress for</source>
        <translation>无进展时长</translation>
    </message>
    <message>
        <source>%1 overhead</source>
        <translation>开销 %1</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Samples/s</source>
        <translation>样本/秒</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>份额</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>Host memory</source>
        <translation>主机内存</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>GPU use</source>
        <translation>GPU 利用率</translation>
    </message>
    <message>
        <source>GPU memory</source>
        <translation>显存</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Event</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>判定</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Processor</source>
        <translation>处理器</translation>
    </message>
    <message>
        <source>PyTorch</source>
        <translation>PyTorch</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>Cores</source>
        <translation>核心数</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>Clock offset</source>
        <translation>时钟偏差</translation>
    </message>
    <message>
        <source>%1 ± %2 ms</source>
        <translation>%1 ± %2 毫秒</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/s</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Published weights</source>
        <translation>发布的权重</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>%1 of %2 ranks</source>
        <translation>%1/%2 个 rank</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>best · %1</source>
        <translation>最佳 · %1</translation>
    </message>
    <message>
        <source>Loss, optimiser %1</source>
        <translation>损失，优化器 %1</translation>
    </message>
    <message>
        <source>New local steps</source>
        <translation>新的本地步数</translation>
    </message>
    <message>
        <source>Scaling efficiency</source>
        <translation>扩展效率</translation>
    </message>
    <message>
        <source>Local steps</source>
        <translation>本地步数</translation>
    </message>
    <message>
        <source>Local steps, held</source>
        <translation>本地步数（保持）</translation>
    </message>
    <message>
        <source>Local steps, halved</source>
        <translation>本地步数（减半）</translation>
    </message>
    <message>
        <source>Local steps, pinned</source>
        <translation>本地步数（固定）</translation>
    </message>
    <message>
        <source>Tokens/s</source>
        <translation>Token/秒</translation>
    </message>
    <message>
        <source>tokens/s</source>
        <translation>token/秒</translation>
    </message>
</context>
<context>
    <name>paceline::FileExport</name>
    <message>
        <source>Replace the file</source>
        <translation>替换文件</translation>
    </message>
    <message>
        <source>%1 exists already. Replace it?</source>
        <translation>%1 已存在。是否替换？</translation>
    </message>
    <message>
        <source>Cancelling the export…</source>
        <translation>正在取消导出…</translation>
    </message>
    <message>
        <source>Writing %1…</source>
        <translation>正在写入 %1…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>An export is still being written.</source>
        <translation>仍有一项导出正在写入。</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>已写入 %1</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Open its folder</source>
        <translation>打开所在文件夹</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>paceline::FindingList</name>
    <message>
        <source>Hide what passed</source>
        <translation>隐藏通过项</translation>
    </message>
    <message>
        <source>Show what passed (%1)</source>
        <translation>显示通过项（%1）</translation>
    </message>
</context>
<context>
    <name>paceline::FolderExport</name>
    <message>
        <source>An export is still being written.</source>
        <translation>仍有一项导出正在写入。</translation>
    </message>
    <message>
        <source>Export the best merged model for transformers…</source>
        <translation>导出合并后的最佳模型供 transformers 使用…</translation>
    </message>
    <message>
        <source>Export the merged model for transformers…</source>
        <translation>导出合并后的模型供 transformers 使用…</translation>
    </message>
    <message>
        <source>Export the best adapter for peft…</source>
        <translation>导出最佳 Adapter 供 peft 使用…</translation>
    </message>
    <message>
        <source>Export the adapter for peft…</source>
        <translation>导出 Adapter 供 peft 使用…</translation>
    </message>
    <message>
        <source>Export the best model for transformers…</source>
        <translation>导出最佳模型供 transformers 使用…</translation>
    </message>
    <message>
        <source>Export the model for transformers…</source>
        <translation>导出模型供 transformers 使用…</translation>
    </message>
    <message>
        <source>Export the best model with the workload&apos;s export()…</source>
        <translation>用工作负载的 export() 导出最佳模型…</translation>
    </message>
    <message>
        <source>Export the model with the workload&apos;s export()…</source>
        <translation>用工作负载的 export() 导出模型…</translation>
    </message>
    <message>
        <source>Choose where to put the folder %1</source>
        <translation>选择文件夹 %1 的存放位置</translation>
    </message>
    <message>
        <source>Writing %1…</source>
        <translation>正在写入 %1…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Cancelling the export…</source>
        <translation>正在取消导出…</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>The export was cancelled.</source>
        <translation>导出已取消。</translation>
    </message>
    <message>
        <source>Install and export</source>
        <translation>安装并导出</translation>
    </message>
    <message>
        <source>%1 holds other files. The export would replace those that have the same names as its own.</source>
        <translation>%1 中有其他文件。导出会替换其中的同名文件。</translation>
    </message>
    <message>
        <source>Export there anyway</source>
        <translation>仍然导出到此处</translation>
    </message>
</context>
<context>
    <name>paceline::HistoryView</name>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Search the runs</source>
        <translation>搜索任务</translation>
    </message>
    <message>
        <source>Search names, tags and notes</source>
        <translation>搜索名称、标签和备注</translation>
    </message>
    <message>
        <source>Every word must match. Also: tag:baseline, training.lr=0.01</source>
        <translation>每个词都须匹配。也可写：tag:baseline、training.lr=0.01</translation>
    </message>
    <message>
        <source>Open a directory…</source>
        <translation>打开目录…</translation>
    </message>
    <message>
        <source>Sweep…</source>
        <translation>参数扫描…</translation>
    </message>
    <message>
        <source>Queues a run for each value of some settings, or for each policy.</source>
        <translation>为某些设置的每个取值或每种策略各排入一个任务。</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Reading the runs…</source>
        <translation>正在读取任务…</translation>
    </message>
    <message>
        <source>Configure a run</source>
        <translation>配置任务</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>The runs cannot be listed.</source>
        <translation>无法列出任务。</translation>
    </message>
    <message>
        <source>There are no runs yet.</source>
        <translation>还没有任务。</translation>
    </message>
    <message>
        <source>Open a run</source>
        <translation>打开任务</translation>
    </message>
    <message>
        <source>Show all runs</source>
        <translation>显示所有任务</translation>
    </message>
    <message>
        <source>No run matches the search.</source>
        <translation>没有与搜索匹配的任务。</translation>
    </message>
    <message>
        <source>Select one run to open.</source>
        <translation>请选择一个要打开的任务。</translation>
    </message>
    <message>
        <source>Tick from 2 to %1 runs to compare them.</source>
        <translation>勾选 2 到 %1 个任务以进行对比。</translation>
    </message>
</context>
<context>
    <name>paceline::HostCard</name>
    <message>
        <source>More actions</source>
        <translation>更多操作</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Remember for other runs</source>
        <translation>记住以供其他任务使用</translation>
    </message>
    <message>
        <source>Use the saved settings in this run</source>
        <translation>在此任务中使用已保存的设置</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>忘记</translation>
    </message>
    <message>
        <source>Connect again</source>
        <translation>重新连接</translation>
    </message>
    <message>
        <source>Use %1</source>
        <translation>使用 %1</translation>
    </message>
    <message>
        <source>this machine</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>over SSH</source>
        <translation>通过 SSH</translation>
    </message>
    <message>
        <source>Not checked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>就绪</translation>
    </message>
    <message>
        <source>Warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Not contacted</source>
        <translation>未连接</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>Online</source>
        <translation>在线</translation>
    </message>
    <message>
        <source>Not answering</source>
        <translation>无响应</translation>
    </message>
    <message>
        <source>Needs a login</source>
        <translation>需要登录</translation>
    </message>
    <message>
        <source>Offline</source>
        <translation>离线</translation>
    </message>
    <message>
        <source>Installing…</source>
        <translation>正在安装…</translation>
    </message>
    <message>
        <source>Python %1</source>
        <translation>Python %1</translation>
    </message>
    <message>
        <source>PyTorch %1</source>
        <translation>PyTorch %1</translation>
    </message>
    <message>
        <source>CUDA %1</source>
        <translation>CUDA %1</translation>
    </message>
    <message>
        <source>no CUDA</source>
        <translation>无 CUDA</translation>
    </message>
    <message>
        <source>Python and PyTorch are not known yet</source>
        <translation>尚未获知 Python 和 PyTorch 的情况</translation>
    </message>
    <message>
        <source>The run file says how to reach this host, so it is contacted only when you ask.</source>
        <translation>此主机的连接方式由任务文件指定，因此仅在你要求时才会连接。</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>This run doesn&apos;t use the settings that you saved for this machine.</source>
        <translation>此任务未使用你为这台机器保存的设置。</translation>
    </message>
    <message>
        <source>Use them</source>
        <translation>使用这些设置</translation>
    </message>
    <message>
        <source>It asks for a password, or whether you trust its key.</source>
        <translation>它要求输入密码，或确认是否信任其密钥。</translation>
    </message>
    <message>
        <source>Log in</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Installing PyTorch…</source>
        <translation>正在安装 PyTorch…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>No PyTorch 2.8 or newer was found. Paceline can download one into its own folder there.</source>
        <translation>未找到 PyTorch 2.8 或更高版本。Paceline 可将其下载到该主机上自己的文件夹中。</translation>
    </message>
    <message>
        <source>Install</source>
        <translation>安装</translation>
    </message>
</context>
<context>
    <name>paceline::HostForm</name>
    <message>
        <source>An alias, or user@host:port</source>
        <translation>别名或 user@host:port</translation>
    </message>
    <message>
        <source>Named after the host</source>
        <translation>默认使用主机名</translation>
    </message>
    <message>
        <source>Hosts of the SSH configuration</source>
        <translation>SSH 配置中的主机</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>SSH host</source>
        <translation>SSH 主机</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>SSH configuration</source>
        <translation>SSH 配置</translation>
    </message>
    <message>
        <source>Choose an SSH configuration</source>
        <translation>选择 SSH 配置</translation>
    </message>
    <message>
        <source>Add a host</source>
        <translation>添加主机</translation>
    </message>
    <message>
        <source>Edit %1</source>
        <translation>编辑 %1</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>%1 names no hosts. Type one in.</source>
        <translation>%1 中没有主机。请手动输入。</translation>
    </message>
    <message>
        <source>All hosts of %1 are added. Type another in.</source>
        <translation>%1 中的主机均已添加。请输入其他主机。</translation>
    </message>
    <message>
        <source>Pick a host of %1, or type one in.</source>
        <translation>请从 %1 中选择主机，或手动输入。</translation>
    </message>
    <message>
        <source>Pick a host, or type an alias or user@host:port.</source>
        <translation>请选择主机，或输入别名或 user@host:port。</translation>
    </message>
    <message>
        <source>%1 is not a file. Correct it, or leave it empty for your own.</source>
        <translation>%1 不是文件。请更正，或留空以使用你自己的配置。</translation>
    </message>
    <message>
        <source>Found automatically</source>
        <translation>自动查找</translation>
    </message>
    <message>
        <source>Paceline&apos;s folder</source>
        <translation>Paceline 文件夹</translation>
    </message>
</context>
<context>
    <name>paceline::HostGrid</name>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Add a host</source>
        <translation>添加主机</translation>
    </message>
    <message>
        <source>Any Linux machine that you reach with ssh can train beside this one.</source>
        <translation>任何能通过 ssh 连接的 Linux 机器都可与本机一起训练。</translation>
    </message>
    <message>
        <source>Edit this run file&apos;s hosts in Configure.</source>
        <translation>请在“配置”中编辑此任务文件的主机。</translation>
    </message>
    <message>
        <source>No run file is open.</source>
        <translation>未打开任务文件。</translation>
    </message>
    <message>
        <source>%1 is forgotten. Nothing on it was changed.</source>
        <translation>已忘记 %1。该主机上的内容未作任何改动。</translation>
    </message>
    <message>
        <source>These settings are the run file&apos;s. Save changes only the run file.</source>
        <translation>这些设置属于任务文件。保存只会修改任务文件。</translation>
    </message>
    <message>
        <source>These settings come from the run file. Save makes them your own, and connects with them.</source>
        <translation>这些设置来自任务文件。保存后它们将成为你自己的设置，并用于连接。</translation>
    </message>
</context>
<context>
    <name>paceline::HostList</name>
    <message>
        <source>Add a host</source>
        <translation>添加主机</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Host %1</source>
        <translation>主机 %1</translation>
    </message>
    <message>
        <source>Folders, address, environment</source>
        <translation>文件夹、地址、环境变量</translation>
    </message>
    <message>
        <source>The run uses this machine: every free GPU, else one CPU rank.</source>
        <translation>任务将使用本机：所有空闲 GPU，没有则为一个 CPU rank。</translation>
    </message>
    <message>
        <source>Further hosts are in the YAML pane.</source>
        <translation>其余主机见 YAML 窗格。</translation>
    </message>
</context>
<context>
    <name>paceline::HostsPage</name>
    <message>
        <source>edited</source>
        <translation>已编辑</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>启动</translation>
    </message>
    <message>
        <source>Add a host</source>
        <translation>添加主机</translation>
    </message>
    <message>
        <source>Ctrl+Return</source>
        <translation>Ctrl+Return</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Checking the hosts</source>
        <translation>正在检查主机</translation>
    </message>
    <message>
        <source>Ending the check</source>
        <translation>正在结束检查</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>%1 · 1 host</source>
        <translation>%1 · 1 台主机</translation>
    </message>
    <message>
        <source>%1 · %2 hosts</source>
        <translation>%1 · %2 台主机</translation>
    </message>
    <message>
        <source>No run file is open.</source>
        <translation>未打开任务文件。</translation>
    </message>
    <message>
        <source>The run file has problems.</source>
        <translation>任务文件有问题。</translation>
    </message>
    <message>
        <source>The run is being launched.</source>
        <translation>正在启动任务。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>检查</translation>
    </message>
    <message>
        <source>The check is using the devices.</source>
        <translation>检查正在占用设备。</translation>
    </message>
    <message>
        <source>Hosts that you add are remembered. To train on them, start or open a run file.</source>
        <translation>添加的主机会被记住。要在其上训练，请新建或打开任务文件。</translation>
    </message>
    <message>
        <source>Start a run file</source>
        <translation>新建任务文件</translation>
    </message>
    <message>
        <source>The run file has a problem. %1</source>
        <translation>任务文件有问题。%1</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Tick the hosts and devices to train on. Check then gets them ready and tries your workload, or you can launch at once.</source>
        <translation>请勾选用于训练的主机和设备。随后可用“检查”做好准备并试运行工作负载，也可直接启动。</translation>
    </message>
    <message>
        <source>Other settings</source>
        <translation>其他设置</translation>
    </message>
    <message>
        <source>The run file has changed since this check.</source>
        <translation>此次检查后任务文件已更改。</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Packages are missing. They can go into Paceline&apos;s own folder on each host.</source>
        <translation>缺少软件包。可将其安装到各主机上 Paceline 自己的文件夹中。</translation>
    </message>
    <message>
        <source>Install and check</source>
        <translation>安装并检查</translation>
    </message>
    <message>
        <source>The check failed. What depends on the failures was not checked.</source>
        <translation>检查未通过。依赖于失败项的内容未检查。</translation>
    </message>
    <message>
        <source>The check passed. %1</source>
        <translation>检查通过。%1</translation>
    </message>
    <message>
        <source>The check passed.</source>
        <translation>检查通过。</translation>
    </message>
</context>
<context>
    <name>paceline::HtmlWriter</name>
    <message>
        <source>Show in timeline</source>
        <translation>在时间线中显示</translation>
    </message>
    <message>
        <source>Drag across a drawing to zoom, or use Ctrl and the wheel. Keys: + − ← → Home.</source>
        <translation>在图上拖动可缩放，也可按住 Ctrl 滚动滚轮。按键：+ − ← → Home。</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>第 %1 步</translation>
    </message>
    <message>
        <source>Steps %1 to %2</source>
        <translation>第 %1 至 %2 步</translation>
    </message>
    <message>
        <source>at %1</source>
        <translation>位于 %1</translation>
    </message>
    <message>
        <source>smoothed %1</source>
        <translation>平滑后 %1</translation>
    </message>
    <message>
        <source>from %1 to %2</source>
        <translation>介于 %1 和 %2 之间</translation>
    </message>
    <message>
        <source>%1: Paceline report</source>
        <translation>%1：Paceline 报告</translation>
    </message>
    <message>
        <source>en</source>
        <extracomment>The code of the language that this is translated into, as in HTML&apos;s lang attribute.</extracomment>
        <translation>zh-CN</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>A logged image</source>
        <translation>记录的图像</translation>
    </message>
</context>
<context>
    <name>paceline::LayerDiagram</name>
    <message>
        <source>Layers</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Layer %1: %2</source>
        <translation>层 %1：%2</translation>
    </message>
    <message>
        <source>Output: %1. Parameters: %2</source>
        <translation>输出：%1。参数量：%2</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Drag to another layer to connect the two</source>
        <translation>拖到另一层即可连接两者</translation>
    </message>
</context>
<context>
    <name>paceline::LayerEditor</name>
    <message>
        <source>Add a layer</source>
        <translation>添加层</translation>
    </message>
    <message>
        <source>Add a layer below</source>
        <translation>在下方添加层</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Connect an earlier layer</source>
        <translation>连接前面的层</translation>
    </message>
    <message>
        <source>Move the layer up</source>
        <translation>上移此层</translation>
    </message>
    <message>
        <source>Move the layer down</source>
        <translation>下移此层</translation>
    </message>
    <message>
        <source>Remove the layer</source>
        <translation>删除此层</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>Parameters: %1</source>
        <translation>参数量：%1</translation>
    </message>
    <message>
        <source>Further layers are in the YAML pane.</source>
        <translation>其余层见 YAML 窗格。</translation>
    </message>
    <message>
        <source>Drag a layer to move it. Drag its dot to another layer for a skip connection.</source>
        <translation>拖动层可移动它。将其圆点拖到另一层可建立跳跃连接。</translation>
    </message>
    <message>
        <source>Shapes are shown as far as the layers fit together, if the data is on this machine.</source>
        <translation>数据在本机上时会显示形状，直到层与层不匹配处为止。</translation>
    </message>
    <message>
        <source>Add an earlier output</source>
        <translation>加上较早的输出</translation>
    </message>
    <message>
        <source>Concatenate an earlier output</source>
        <translation>拼接较早的输出</translation>
    </message>
    <message>
        <source>Take an earlier output as input</source>
        <translation>以较早的输出作为输入</translation>
    </message>
</context>
<context>
    <name>paceline::LayerInspector</name>
    <message>
        <source>Type of the layer</source>
        <translation>层的类型</translation>
    </message>
    <message>
        <source>Name of the layer</source>
        <translation>层的名称</translation>
    </message>
    <message>
        <source>Layer %1</source>
        <translation>层 %1</translation>
    </message>
    <message>
        <source>needed</source>
        <translation>必填</translation>
    </message>
    <message>
        <source>previous</source>
        <translation>前一层</translation>
    </message>
    <message>
        <source>inferred</source>
        <translation>自动推断</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
</context>
<context>
    <name>paceline::LearningRateCurve</name>
    <message>
        <source>The learning rate over the run</source>
        <translation>整个任务的学习率变化</translation>
    </message>
    <message>
        <source>An example: the number of steps is known at launch</source>
        <translation>仅为示例：步数在启动时才能确定</translation>
    </message>
    <message>
        <source>Before scaling by replicas, whose number is known at launch</source>
        <translation>尚未按副本数缩放，副本数在启动时才能确定</translation>
    </message>
    <message>
        <source>Unless the workload brings its own optimiser or schedule</source>
        <translation>工作负载自带优化器或调度时不适用</translation>
    </message>
    <message>
        <source>Learning rate by step. Steps in this run: %1</source>
        <translation>各步的学习率。此任务共 %1 步</translation>
    </message>
    <message>
        <source>Step %1: %2</source>
        <translation>第 %1 步：%2</translation>
    </message>
    <message>
        <source>Without the decays, which depend on the validations</source>
        <translation>未显示衰减，衰减取决于验证结果</translation>
    </message>
</context>
<context>
    <name>paceline::LengthHistogram</name>
    <message>
        <source>The lengths of the records</source>
        <translation>记录的长度</translation>
    </message>
    <message>
        <source>Tokens per record: median %1, longest %2. Cut short: %3 of %4</source>
        <translation>每条记录的 token 数：中位数 %1，最长 %2。%4 条中有 %3 条被截断</translation>
    </message>
    <message>
        <source>Records of %1 tokens or more: %2</source>
        <translation>不少于 %1 个 token 的记录：%2</translation>
    </message>
    <message>
        <source>Records of %1 to %2 tokens: %3</source>
        <translation>%1 至 %2 个 token 的记录：%3</translation>
    </message>
    <message>
        <source>limit %1</source>
        <translation>上限 %1</translation>
    </message>
    <message>
        <source>limit %1, off the scale</source>
        <translation>上限 %1，超出坐标范围</translation>
    </message>
</context>
<context>
    <name>paceline::LinkMatrix</name>
    <message>
        <source>Speeds from the host of each row to the host of each column</source>
        <translation>从各行主机到各列主机的速度</translation>
    </message>
    <message>
        <source>It takes two hosts that are online to measure a link.</source>
        <translation>测量链路需要两台在线的主机。</translation>
    </message>
    <message>
        <source>Stop measuring</source>
        <translation>停止测量</translation>
    </message>
    <message>
        <source>Measure</source>
        <translation>测量</translation>
    </message>
    <message>
        <source>The hosts are busy with the run file.</source>
        <translation>主机正忙于处理任务文件。</translation>
    </message>
    <message>
        <source>Measuring one pair at a time…</source>
        <translation>正在逐对测量…</translation>
    </message>
    <message>
        <source>From the host of each row to the host of each column.</source>
        <translation>方向为从各行主机到各列主机。</translation>
    </message>
    <message>
        <source>no link</source>
        <translation>不通</translation>
    </message>
    <message>
        <source>From %1 to %2: %3</source>
        <translation>从 %1 到 %2：%3</translation>
    </message>
    <message>
        <source>Measuring saturates each link for a quarter of a second.</source>
        <translation>测量时每条链路会被占满 0.25 秒。</translation>
    </message>
    <message>
        <source>Routes and speeds</source>
        <translation>路由和速度</translation>
    </message>
    <message>
        <source>through SSH</source>
        <translation>经由 SSH</translation>
    </message>
</context>
<context>
    <name>paceline::LogPane</name>
    <message>
        <source>Logs</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>The rank whose log is shown</source>
        <translation>要显示哪个 rank 的日志</translation>
    </message>
    <message>
        <source>All ranks</source>
        <translation>所有 rank</translation>
    </message>
    <message>
        <source>Search the logs</source>
        <translation>搜索日志</translation>
    </message>
    <message>
        <source>Rank %1</source>
        <translation>Rank %1</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>正在搜索…</translation>
    </message>
    <message>
        <source>rank %1, attempt %2</source>
        <translation>rank %1，第 %2 次尝试</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>rank %1</translation>
    </message>
    <message>
        <source>Nothing has been printed.</source>
        <translation>没有任何输出。</translation>
    </message>
    <message>
        <source>No line holds that text.</source>
        <translation>没有包含该文本的行。</translation>
    </message>
    <message>
        <source>Shown: %1 of %2 lines</source>
        <translation>已显示 %1 行，共 %2 行</translation>
    </message>
    <message>
        <source>Lines found: %1</source>
        <translation>找到 %1 行</translation>
    </message>
</context>
<context>
    <name>paceline::MainWindow</name>
    <message>
        <source>A run file to edit, or a run to watch.</source>
        <translation>要编辑的任务文件，或要监控的任务。</translation>
    </message>
    <message>
        <source>Paceline</source>
        <translation>Paceline</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Ctrl+Q</source>
        <translation>Ctrl+Q</translation>
    </message>
    <message>
        <source>Nothing was queued, since the last action on the Runs page is not done yet. Try again in a moment.</source>
        <translation>“任务”页面上的上一个操作尚未完成，因此没有任何任务入队。请稍后重试。</translation>
    </message>
    <message>
        <source>Open a run file</source>
        <translation>打开任务文件</translation>
    </message>
    <message>
        <source>Run files (*.yaml *.yml *.json);;All files (*)</source>
        <translation>任务文件 (*.yaml *.yml *.json);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Opens the demo.</source>
        <translation>打开演示。</translation>
    </message>
</context>
<context>
    <name>paceline::MediaGrid</name>
    <message>
        <source>Texts and images, by name and step</source>
        <translation>文本和图像，按名称和步数排列</translation>
    </message>
</context>
<context>
    <name>paceline::MediaModel</name>
    <message>
        <source>An image</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>第 %1 步</translation>
    </message>
</context>
<context>
    <name>paceline::MediaPane</name>
    <message>
        <source>Which names are shown</source>
        <translation>显示哪些名称</translation>
    </message>
    <message>
        <source>Which steps are shown</source>
        <translation>显示哪些步</translation>
    </message>
    <message>
        <source>All steps</source>
        <translation>所有步</translation>
    </message>
    <message>
        <source>First and latest</source>
        <translation>最早和最新</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>The whole text</source>
        <translation>完整文本</translation>
    </message>
    <message>
        <source>The whole image</source>
        <translation>完整图像</translation>
    </message>
    <message>
        <source>All names</source>
        <translation>所有名称</translation>
    </message>
</context>
<context>
    <name>paceline::MediaWords</name>
    <message>
        <source>This image is damaged or too large.</source>
        <translation>此图像已损坏或过大。</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Texts</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Texts and images</source>
        <translation>文本和图像</translation>
    </message>
</context>
<context>
    <name>paceline::MetricPlot</name>
    <message>
        <source>Plus and minus zoom, the arrows pan, and Home shows the whole run. Shift with an arrow moves the cursor, and Return shows its place in the timeline.</source>
        <translation>加减号键缩放，方向键平移，Home 显示整个任务。Shift 加方向键移动光标，Return 在时间线中显示光标位置。</translation>
    </message>
</context>
<context>
    <name>paceline::MonitorPage</name>
    <message>
        <source>Overlay the open runs</source>
        <translation>叠加显示已打开的任务</translation>
    </message>
    <message>
        <source>Configure a run</source>
        <translation>配置任务</translation>
    </message>
    <message>
        <source>No run is open. Launch one, or pick one under Runs.</source>
        <translation>未打开任务。请启动一个，或在“任务”中选择。</translation>
    </message>
    <message>
        <source>Applying the change…</source>
        <translation>正在应用变更…</translation>
    </message>
</context>
<context>
    <name>paceline::NotesEditor</name>
    <message>
        <source>Tags</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Such as baseline, keep</source>
        <translation>如 baseline, keep</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>What you tried, and what came of it. It is saved as you type.</source>
        <translation>记下尝试了什么、结果如何。输入时自动保存。</translation>
    </message>
    <message>
        <source>The tags or the note of %1 are not saved. %2</source>
        <translation>%1 的标签或备注未保存。%2</translation>
    </message>
</context>
<context>
    <name>paceline::OverlayCharts</name>
    <message>
        <source>The charts show the first %1 of the %2 runs.</source>
        <translation>共 %2 个任务，图表显示前 %1 个。</translation>
    </message>
</context>
<context>
    <name>paceline::PictureExport</name>
    <message>
        <source>Save the picture</source>
        <translation>保存图片</translation>
    </message>
</context>
<context>
    <name>paceline::PlanFigures</name>
    <message>
        <source>One rank holds the whole model</source>
        <translation>整个模型在一个 rank 上</translation>
    </message>
    <message>
        <source>Each of %1 ranks holds the whole model</source>
        <translation>%1 个 rank 各持有完整模型</translation>
    </message>
    <message>
        <source>1 replica of %1 ranks</source>
        <translation>1 个副本，含 %1 个 rank</translation>
    </message>
    <message>
        <source>%1 replicas of %2 ranks</source>
        <translation>%1 个副本，各含 %2 个 rank</translation>
    </message>
    <message>
        <source>1 stage</source>
        <translation>1 个阶段</translation>
    </message>
    <message>
        <source>%1 stages</source>
        <translation>%1 个阶段</translation>
    </message>
    <message>
        <source>1 micro-batch of %1</source>
        <translation>1 个微批次，含 %1 个样本</translation>
    </message>
    <message>
        <source>%1 micro-batches of %2</source>
        <translation>%1 个微批次，各含 %2 个样本</translation>
    </message>
    <message>
        <source>Predicted: %1 idle</source>
        <translation>预测：空闲 %1</translation>
    </message>
    <message>
        <source>Predicted: %1 idle, %2 ms a step, %3 samples/s</source>
        <translation>预测：空闲 %1，每步 %2 毫秒，%3 样本/秒</translation>
    </message>
    <message>
        <source>From layers and links timed on the devices. A launch times them again.</source>
        <translation>依据在设备上对各层和链路的计时得出。启动时会重新计时。</translation>
    </message>
    <message>
        <source>Estimated from counts of operations. A launch times the devices, and places automatic layers by their speed.</source>
        <translation>依据运算量估算。启动时会为设备计时，并按其速度安排自动放置的层。</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数量</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>Optimiser</source>
        <translation>优化器</translation>
    </message>
    <message>
        <source>Gradients, averaging</source>
        <translation>梯度及平均</translation>
    </message>
    <message>
        <source>Gradients</source>
        <translation>梯度</translation>
    </message>
    <message>
        <source>Activations</source>
        <translation>激活值</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Available</source>
        <translation>可用</translation>
    </message>
    <message>
        <source>Idle</source>
        <translation>空闲</translation>
    </message>
    <message>
        <source>by column</source>
        <translation>按列</translation>
    </message>
    <message>
        <source>by row</source>
        <translation>按行</translation>
    </message>
    <message>
        <source>by heads</source>
        <translation>按注意力头</translation>
    </message>
    <message>
        <source>copied</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Ranks</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>切分方式</translation>
    </message>
</context>
<context>
    <name>paceline::PlanPanel</name>
    <message>
        <source>Place automatically</source>
        <translation>自动放置</translation>
    </message>
    <message>
        <source>Memory by rank</source>
        <translation>各 rank 的内存</translation>
    </message>
    <message>
        <source>Plan</source>
        <translation>计划</translation>
    </message>
    <message>
        <source>%1 Drag a layer or a boundary to place it yourself.</source>
        <translation>%1 拖动层或边界可手动放置。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Measure</source>
        <translation>测量</translation>
    </message>
    <message>
        <source>The run file has problems.</source>
        <translation>任务文件有问题。</translation>
    </message>
    <message>
        <source>Use %1 stages</source>
        <translation>使用 %1 个阶段</translation>
    </message>
    <message>
        <source>Timing the layers on the hosts</source>
        <translation>正在主机上为各层计时</translation>
    </message>
    <message>
        <source>This run&apos;s layers or devices are known only on its hosts. Measure runs the code there for a few seconds.</source>
        <translation>此任务的层或设备只能在主机上确定。“测量”会在主机上将其代码运行几秒钟。</translation>
    </message>
    <message>
        <source>A model too large for one device can run as a pipeline.</source>
        <translation>单个设备放不下的模型可以按流水线运行。</translation>
    </message>
</context>
<context>
    <name>paceline::PlanTimeline</name>
    <message>
        <source>Predicted timeline</source>
        <translation>预测的时间线</translation>
    </message>
    <message>
        <source>This plan has too many operations to draw.</source>
        <translation>此计划的操作过多，无法绘制。</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 毫秒</translation>
    </message>
    <message>
        <source>Stage %1, micro-batch %2: %3</source>
        <translation>阶段 %1，微批次 %2：%3</translation>
    </message>
    <message>
        <source>%1, %2 ms</source>
        <translation>%1，%2 毫秒</translation>
    </message>
</context>
<context>
    <name>paceline::PolicyCards</name>
    <message>
        <source>Policy</source>
        <translation>策略</translation>
    </message>
    <message>
        <source>Sync</source>
        <translation>Sync</translation>
    </message>
    <message>
        <source>Cadence</source>
        <translation>Cadence</translation>
    </message>
    <message>
        <source>Async</source>
        <translation>Async</translation>
    </message>
    <message>
        <source>Gradient all-reduce each step. Matches one device.</source>
        <translation>每步对梯度做 all-reduce。结果与单个设备相同。</translation>
    </message>
    <message>
        <source>Local SGD in rounds. Fast ranks do more batches.</source>
        <translation>按轮次进行 Local SGD。快的 rank 训练更多批次。</translation>
    </message>
    <message>
        <source>Local SGD, background all-reduce. For slow links.</source>
        <translation>Local SGD，后台 all-reduce。适合慢速链路。</translation>
    </message>
</context>
<context>
    <name>paceline::PredictionCard</name>
    <message>
        <source>%1: %2 samples/s</source>
        <translation>%1：%2 样本/秒</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/s</translation>
    </message>
    <message>
        <source>Predicted speed</source>
        <translation>预测速度</translation>
    </message>
    <message>
        <source>Predicted on these hosts</source>
        <translation>在这些主机上的预测</translation>
    </message>
    <message>
        <source>measured just now</source>
        <translation>刚刚测量</translation>
    </message>
    <message>
        <source>measured %1 min ago</source>
        <translation>%1 分钟前测量</translation>
    </message>
    <message>
        <source>measured %1 h ago</source>
        <translation>%1 小时前测量</translation>
    </message>
    <message>
        <source>Checking the hosts…</source>
        <translation>正在检查主机…</translation>
    </message>
    <message>
        <source>A trial of a few seconds tells how fast this run would be.</source>
        <translation>试运行几秒钟即可预测此任务的速度。</translation>
    </message>
    <message>
        <source>The settings have changed since.</source>
        <translation>此后设置已更改。</translation>
    </message>
    <message>
        <source>The check failed. %1</source>
        <translation>检查未通过。%1</translation>
    </message>
    <message>
        <source>The check passed. It has no speed to predict for this run.</source>
        <translation>检查通过。此任务没有可预测的速度。</translation>
    </message>
    <message>
        <source>Samples per second.</source>
        <translation>单位：样本/秒。</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Check hosts</source>
        <translation>检查主机</translation>
    </message>
    <message>
        <source>The run file has problems.</source>
        <translation>任务文件有问题。</translation>
    </message>
</context>
<context>
    <name>paceline::ProblemSummary</name>
    <message>
        <source>1 problem keeps this from launching.</source>
        <translation>有 1 个问题导致无法启动。</translation>
    </message>
    <message>
        <source>%1 problems keep this from launching.</source>
        <translation>有 %1 个问题导致无法启动。</translation>
    </message>
    <message>
        <source>Warning.</source>
        <translation>警告。</translation>
    </message>
    <message>
        <source>%1 warnings.</source>
        <translation>%1 条警告。</translation>
    </message>
    <message>
        <source>Layer %1</source>
        <translation>层 %1</translation>
    </message>
    <message>
        <source>Line %1</source>
        <translation>第 %1 行</translation>
    </message>
    <message>
        <source>%1, line %2</source>
        <translation>%1，第 %2 行</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
</context>
<context>
    <name>paceline::ProjectForm</name>
    <message>
        <source>Write a skeleton for me</source>
        <translation>为我生成代码骨架</translation>
    </message>
    <message>
        <source>Use my workload file</source>
        <translation>使用我的工作负载文件</translation>
    </message>
    <message>
        <source>What follows the script&apos;s name after torchrun</source>
        <translation>torchrun 命令中脚本名之后的部分</translation>
    </message>
    <message>
        <source>Create and choose hosts</source>
        <translation>创建并选择主机</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Workload file</source>
        <translation>工作负载文件</translation>
    </message>
    <message>
        <source>Class or function</source>
        <translation>类或函数</translation>
    </message>
    <message>
        <source>Script</source>
        <translation>脚本</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Name of the run</source>
        <translation>任务名称</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>My torchrun script</source>
        <translation>我的 torchrun 脚本</translation>
    </message>
    <message>
        <source>My Python model</source>
        <translation>我的 Python 模型</translation>
    </message>
    <message>
        <source>Your script runs unchanged, once on each device; Paceline launches, restarts and watches it. A script keeps its own averaging, so fast ranks still wait for slow ones. To have the work shared by speed, use My Python model.</source>
        <translation>脚本无需修改，在每个设备上各运行一份；Paceline 负责启动、重启和监控。脚本沿用自己的平均方式，因此快的 rank 仍要等待慢的。要按速度分配工作，请使用“我的 Python 模型”。</translation>
    </message>
    <message>
        <source>The skeleton is a Python class with a model, a dataset and a loss. It trains as it is, on made-up data, so you can try your hosts first and then put in your own code.</source>
        <translation>代码骨架是一个包含模型、数据集和损失的 Python 类。它无需修改即可用模拟数据训练，因此可以先试用主机，再填入自己的代码。</translation>
    </message>
    <message>
        <source>Paceline calls the class or function with a dict of settings, and needs an object with the methods model(), dataset(split) and loss(model, batch). Your file isn&apos;t changed.</source>
        <translation>Paceline 会以设置字典为参数调用该类或函数，返回的对象需要有 model()、dataset(split) 和 loss(model, batch) 方法。你的文件不会被修改。</translation>
    </message>
    <message>
        <source>Choose a folder</source>
        <translation>选择文件夹</translation>
    </message>
    <message>
        <source>Choose a Python file</source>
        <translation>选择 Python 文件</translation>
    </message>
    <message>
        <source>Python files (*.py);;All files (*)</source>
        <translation>Python 文件 (*.py);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Choose the file first.</source>
        <translation>请先选择文件。</translation>
    </message>
    <message>
        <source>Writes %1 in %2. The code in that folder is copied to each host.</source>
        <translation>将在 %2 中写入 %1。该文件夹中的代码会复制到每台主机。</translation>
    </message>
    <message>
        <source>Writes %1 and %2 in %3. The code in that folder is copied to each host.</source>
        <translation>将在 %3 中写入 %1 和 %2。该文件夹中的代码会复制到每台主机。</translation>
    </message>
    <message>
        <source>Create and preview the data</source>
        <translation>创建并预览数据</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Data file</source>
        <translation>数据文件</translation>
    </message>
    <message>
        <source>Fine-tune a model</source>
        <translation>微调模型</translation>
    </message>
    <message>
        <source>The model is a name on the Hugging Face Hub, or a folder. The data is a JSONL, JSON, CSV or Parquet file of chats, prompts and completions, Alpaca instructions, plain text, or texts with labels. Paceline trains a LoRA adapter, and holds some records out for validation.</source>
        <translation>模型可以是 Hugging Face Hub 上的名称，也可以是文件夹。数据是 JSONL、JSON、CSV 或 Parquet 文件，内容可以是对话、Prompt 与补全、Alpaca 指令、纯文本或带标签的文本。Paceline 会训练一个 LoRA Adapter，并留出部分记录用于验证。</translation>
    </message>
    <message>
        <source>Choose the data</source>
        <translation>选择数据</translation>
    </message>
    <message>
        <source>Choose the data first.</source>
        <translation>请先选择数据。</translation>
    </message>
    <message>
        <source>Writes %1 in %2.</source>
        <translation>将在 %2 中写入 %1。</translation>
    </message>
    <message>
        <source>Data files (*.jsonl *.ndjson *.json *.csv *.tsv *.parquet);;All files (*)</source>
        <translation>数据文件 (*.jsonl *.ndjson *.json *.csv *.tsv *.parquet);;所有文件 (*)</translation>
    </message>
</context>
<context>
    <name>paceline::QuestionDialog</name>
    <message>
        <source>Log in</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>Trust this host?</source>
        <translation>是否信任此主机？</translation>
    </message>
    <message>
        <source>Trust it only if the fingerprint is the one that the host&apos;s owner gave you.</source>
        <translation>仅当指纹与主机所有者提供的一致时才可信任。</translation>
    </message>
    <message>
        <source>That was refused. Try again.</source>
        <translation>输入被拒绝，请重试。</translation>
    </message>
    <message>
        <source>It is kept in memory while it is needed, and never stored.</source>
        <translation>仅在需要期间保留在内存中，绝不存储。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Trust</source>
        <translation>信任</translation>
    </message>
</context>
<context>
    <name>paceline::RecentFiles</name>
    <message>
        <source>Run files that you open appear here. You can also drop one on the window.</source>
        <translation>打开过的任务文件会显示在这里。也可将文件拖放到窗口中。</translation>
    </message>
    <message>
        <source>Remove from this list</source>
        <translation>从列表中移除</translation>
    </message>
</context>
<context>
    <name>paceline::RecordsPanel</name>
    <message>
        <source>Read again</source>
        <translation>重新读取</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>A preview runs the code that comes with %1 on this machine.</source>
        <translation>预览会在本机运行 %1 自带的代码。</translation>
    </message>
    <message>
        <source>A preview runs on this machine, with the Python and the environment variables that the run file names.</source>
        <translation>预览在本机运行，使用任务文件指定的 Python 和环境变量。</translation>
    </message>
    <message>
        <source>Reading the records…</source>
        <translation>正在读取记录…</translation>
    </message>
    <message>
        <source>Name the data&apos;s file on this machine to see its records as the model will.</source>
        <translation>指定本机上的数据文件，即可查看模型将看到的记录。</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Allow it, and preview</source>
        <translation>允许并预览</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>The preview was cancelled.</source>
        <translation>预览已取消。</translation>
    </message>
    <message>
        <source>The preview needs these packages, which can go into Paceline&apos;s own folder: %1</source>
        <translation>预览需要以下软件包，可将其安装到 Paceline 自己的文件夹中：%1</translation>
    </message>
    <message>
        <source>Install</source>
        <translation>安装</translation>
    </message>
    <message>
        <source>chats</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>ShareGPT chats</source>
        <translation>ShareGPT 对话</translation>
    </message>
    <message>
        <source>prompts and completions</source>
        <translation>Prompt 与补全</translation>
    </message>
    <message>
        <source>Alpaca instructions</source>
        <translation>Alpaca 指令</translation>
    </message>
    <message>
        <source>plain text</source>
        <translation>纯文本</translation>
    </message>
    <message>
        <source>labelled texts</source>
        <translation>带标签的文本</translation>
    </message>
    <message>
        <source>Records: %1</source>
        <translation>记录数：%1</translation>
    </message>
    <message>
        <source>the first %1 are measured</source>
        <translation>仅统计前 %1 条的长度</translation>
    </message>
    <message>
        <source>%1 classes: %2</source>
        <translation>%1 个类别：%2</translation>
    </message>
</context>
<context>
    <name>paceline::ReportDrawings</name>
    <message>
        <source>%1 of your %2 metrics are shown. The CSV export has them all.</source>
        <translation>共 %2 个自定义指标，此处显示 %1 个。导出的 CSV 包含全部指标。</translation>
    </message>
    <message>
        <source>No timeline was recorded.</source>
        <translation>未记录时间线。</translation>
    </message>
    <message>
        <source>The whole run</source>
        <translation>整个任务</translation>
    </message>
    <message>
        <source>The last steps</source>
        <translation>最后几步</translation>
    </message>
    <message>
        <source>Around step %1</source>
        <translation>第 %1 步前后</translation>
    </message>
    <message>
        <source>Share of each rank&apos;s time</source>
        <translation>各 rank 的耗时占比</translation>
    </message>
    <message>
        <source>No step has been recorded.</source>
        <translation>尚未记录任何一步。</translation>
    </message>
</context>
<context>
    <name>paceline::ReportTables</name>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Attempt</source>
        <translation>尝试</translation>
    </message>
    <message>
        <source>Incident</source>
        <translation>异常事件</translation>
    </message>
    <message>
        <source>Effect</source>
        <translation>影响</translation>
    </message>
    <message>
        <source>ended the attempt</source>
        <translation>导致该次尝试结束</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Processor</source>
        <translation>处理器</translation>
    </message>
    <message>
        <source>Cores</source>
        <translation>核心数</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>GPUs</source>
        <translation>GPU</translation>
    </message>
    <message>
        <source>PyTorch</source>
        <translation>PyTorch</translation>
    </message>
    <message>
        <source>CUDA</source>
        <translation>CUDA</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>Part</source>
        <translation>组成部分</translation>
    </message>
    <message>
        <source>Version or hash</source>
        <translation>版本或哈希</translation>
    </message>
    <message>
        <source>Engine</source>
        <translation>引擎</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>Model schema</source>
        <translation>模型结构</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>best · %1</source>
        <translation>最佳 · %1</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Settings that differ</source>
        <translation>有差异的设置</translation>
    </message>
    <message>
        <source>over</source>
        <translation>已解除</translation>
    </message>
</context>
<context>
    <name>paceline::RunAlerts</name>
    <message>
        <source>%1 has failed</source>
        <translation>%1 已失败</translation>
    </message>
    <message>
        <source>%1 has finished</source>
        <translation>%1 已完成</translation>
    </message>
    <message>
        <source>%1 has stopped</source>
        <translation>%1 已停止</translation>
    </message>
    <message>
        <source>Step %1, loss %2, after %3 of training.</source>
        <translation>第 %1 步，损失 %2，已训练 %3。</translation>
    </message>
    <message>
        <source>%1 has a problem</source>
        <translation>%1 出现问题</translation>
    </message>
</context>
<context>
    <name>paceline::RunDetails</name>
    <message>
        <source>Clone</source>
        <translation>克隆</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Queue to resume</source>
        <translation>排队恢复</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>Select a run to tag it, or tick several to compare them.</source>
        <translation>选择一个任务可添加标签，勾选多个可进行对比。</translation>
    </message>
    <message>
        <source>Compare lays their charts over each other, and shows how their settings differ.</source>
        <translation>“对比”会叠加显示各任务的图表，并列出设置上的差异。</translation>
    </message>
    <message>
        <source>No run is selected</source>
        <translation>未选择任务</translation>
    </message>
    <message>
        <source>%1 runs are selected</source>
        <translation>已选择 %1 个任务</translation>
    </message>
    <message>
        <source>The last action is not done yet.</source>
        <translation>上一项操作尚未完成。</translation>
    </message>
    <message>
        <source>Select a run first.</source>
        <translation>请先选择任务。</translation>
    </message>
    <message>
        <source>Only a run that has stopped or failed can be resumed.</source>
        <translation>只能恢复已停止或失败的任务。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Select one run to clone.</source>
        <translation>请选择一个要克隆的任务。</translation>
    </message>
    <message>
        <source>Opens a new run file with this run&apos;s settings.</source>
        <translation>以此任务的设置打开一个新的任务文件。</translation>
    </message>
    <message>
        <source>Resume one run at a time, or queue them.</source>
        <translation>请逐个恢复任务，或将它们加入队列。</translation>
    </message>
    <message>
        <source>Follows the run again.</source>
        <translation>重新跟踪该任务。</translation>
    </message>
    <message>
        <source>Only a run that is queued or running can be stopped.</source>
        <translation>只能停止排队中或运行中的任务。</translation>
    </message>
    <message>
        <source>Takes the selected runs out of the queue.</source>
        <translation>将所选任务移出队列。</translation>
    </message>
    <message>
        <source>Saves and stops the selected runs.</source>
        <translation>保存并停止所选任务。</translation>
    </message>
    <message>
        <source>A run that is queued or running must be stopped first.</source>
        <translation>排队中或运行中的任务须先停止。</translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>另有 %1 个</translation>
    </message>
    <message>
        <source>Delete this directory for good, with the run&apos;s checkpoints and weights?</source>
        <translation>是否永久删除此目录，包括任务的检查点和权重？</translation>
    </message>
    <message>
        <source>Delete these %1 directories for good, with their checkpoints and weights?</source>
        <translation>是否永久删除这 %1 个目录，包括其中的检查点和权重？</translation>
    </message>
    <message>
        <source>Delete runs</source>
        <translation>删除任务</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Resumes now from the newest checkpoint.</source>
        <translation>立即从最新的检查点继续。</translation>
    </message>
    <message>
        <source>Puts the run back in the queue.</source>
        <translation>让任务重新排队等待。</translation>
    </message>
    <message>
        <source>Resumes once your earlier runs no longer need its devices.</source>
        <translation>等你先前的任务用完所需设备后再继续。</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
</context>
<context>
    <name>paceline::RunExports</name>
    <message>
        <source>Export the report as HTML, PDF or Markdown…</source>
        <translation>将报告导出为 HTML、PDF 或 Markdown…</translation>
    </message>
    <message>
        <source>Export the metrics as CSV…</source>
        <translation>将指标导出为 CSV…</translation>
    </message>
    <message>
        <source>Export the metrics</source>
        <translation>导出指标</translation>
    </message>
    <message>
        <source>CSV</source>
        <translation>CSV</translation>
    </message>
    <message>
        <source>Compressed CSV</source>
        <translation>压缩的 CSV</translation>
    </message>
    <message>
        <source>Export the metrics for TensorBoard…</source>
        <translation>导出指标供 TensorBoard 使用…</translation>
    </message>
    <message>
        <source>Export the timeline for Perfetto…</source>
        <translation>导出时间线供 Perfetto 使用…</translation>
    </message>
    <message>
        <source>Export some steps of the timeline…</source>
        <translation>按步数范围导出时间线…</translation>
    </message>
    <message>
        <source>Export the model…</source>
        <translation>导出模型…</translation>
    </message>
    <message>
        <source>Export the report</source>
        <translation>导出报告</translation>
    </message>
    <message>
        <source>Web page</source>
        <translation>网页</translation>
    </message>
    <message>
        <source>PDF</source>
        <translation>PDF</translation>
    </message>
    <message>
        <source>Markdown</source>
        <translation>Markdown</translation>
    </message>
    <message>
        <source>Export the timeline</source>
        <translation>导出时间线</translation>
    </message>
    <message>
        <source>Chrome trace</source>
        <translation>Chrome 跟踪文件</translation>
    </message>
    <message>
        <source>Compressed Chrome trace</source>
        <translation>压缩的 Chrome 跟踪文件</translation>
    </message>
    <message>
        <source>Export some steps of the timeline</source>
        <translation>按步数范围导出时间线</translation>
    </message>
    <message>
        <source>A trace of fewer steps is smaller, and opens faster.</source>
        <translation>步数越少，跟踪文件越小，打开也越快。</translation>
    </message>
    <message>
        <source>First step</source>
        <translation>起始步</translation>
    </message>
    <message>
        <source>Last step</source>
        <translation>结束步</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Give two steps, the earlier one first.</source>
        <translation>请给出起始步和结束步，较早的在前。</translation>
    </message>
    <message>
        <source>Choose TensorBoard&apos;s log folder</source>
        <translation>选择 TensorBoard 的日志文件夹</translation>
    </message>
    <message>
        <source>Safetensors</source>
        <translation>Safetensors</translation>
    </message>
    <message>
        <source>PyTorch state dict</source>
        <translation>PyTorch state dict</translation>
    </message>
    <message>
        <source>Export the model</source>
        <translation>导出模型</translation>
    </message>
    <message>
        <source>Export the best model…</source>
        <translation>导出最佳模型…</translation>
    </message>
</context>
<context>
    <name>paceline::RunHeader</name>
    <message>
        <source>Change…</source>
        <translation>变更…</translation>
    </message>
    <message>
        <source>Export report</source>
        <translation>导出报告</translation>
    </message>
    <message>
        <source>More actions</source>
        <translation>更多操作</translation>
    </message>
    <message>
        <source>Open the run&apos;s directory</source>
        <translation>打开任务目录</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>读取中</translation>
    </message>
    <message>
        <source>The run has not been read yet.</source>
        <translation>尚未读取该任务。</translation>
    </message>
    <message>
        <source>A queued run can be changed once it has started.</source>
        <translation>排队中的任务在启动后才能变更。</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Stop now</source>
        <translation>立即停止</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Waiting for the run to answer.</source>
        <translation>正在等待任务响应。</translation>
    </message>
    <message>
        <source>The run has reached its end.</source>
        <translation>任务已训练完毕。</translation>
    </message>
    <message>
        <source>Stop without saving? The steps since the last checkpoint are lost.</source>
        <translation>不保存就停止？上一个检查点之后的训练进度将丢失。</translation>
    </message>
</context>
<context>
    <name>paceline::RunMenu</name>
    <message>
        <source>Resume from the best checkpoint</source>
        <translation>从最佳检查点恢复</translation>
    </message>
    <message>
        <source>Resume with the code that it last trained with</source>
        <translation>使用上次训练的代码恢复</translation>
    </message>
    <message>
        <source>Fetch its files from the SSH hosts</source>
        <translation>从 SSH 主机取回其文件</translation>
    </message>
    <message>
        <source>The run is still going on.</source>
        <translation>任务仍在进行。</translation>
    </message>
    <message>
        <source>No checkpoint has been validated.</source>
        <translation>没有经过验证的检查点。</translation>
    </message>
    <message>
        <source>The run has reached its end.</source>
        <translation>任务已训练完毕。</translation>
    </message>
    <message>
        <source>The run has had no SSH host.</source>
        <translation>任务未使用过 SSH 主机。</translation>
    </message>
    <message>
        <source>Files are being fetched.</source>
        <translation>正在取回文件。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Fetching the run&apos;s files…</source>
        <translation>正在取回任务的文件…</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>This run has no code of yours.</source>
        <translation>此任务不含你的代码。</translation>
    </message>
</context>
<context>
    <name>paceline::RunNotice</name>
    <message>
        <source>Show in timeline</source>
        <translation>在时间线中显示</translation>
    </message>
    <message>
        <source>Change the setting…</source>
        <translation>更改此设置…</translation>
    </message>
    <message>
        <source>Show its log</source>
        <translation>查看其日志</translation>
    </message>
    <message>
        <source>Install and resume</source>
        <translation>安装并恢复</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Starting the ranks and loading the data…</source>
        <translation>正在启动各 rank 并加载数据…</translation>
    </message>
    <message>
        <source>Resume with the changed data</source>
        <translation>使用已更改的数据恢复</translation>
    </message>
    <message>
        <source>The model is trained.</source>
        <translation>模型已训练完成。</translation>
    </message>
    <message>
        <source>Export it…</source>
        <translation>导出…</translation>
    </message>
</context>
<context>
    <name>paceline::RunOperations</name>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>With %1: %2</source>
        <translation>使用 %1 时：%2</translation>
    </message>
    <message>
        <source>Writing a run file…</source>
        <translation>正在写入任务文件…</translation>
    </message>
    <message>
        <source>Queueing…</source>
        <translation>正在加入队列…</translation>
    </message>
    <message>
        <source>Resuming…</source>
        <translation>正在恢复…</translation>
    </message>
    <message>
        <source>Stopping…</source>
        <translation>正在停止…</translation>
    </message>
    <message>
        <source>Deleting…</source>
        <translation>正在删除…</translation>
    </message>
    <message>
        <source>Queueing the runs…</source>
        <translation>正在将任务加入队列…</translation>
    </message>
</context>
<context>
    <name>paceline::RunResultCard</name>
    <message>
        <source>All together</source>
        <translation>整体</translation>
    </message>
    <message>
        <source>Predicted samples/s</source>
        <translation>预测的样本/秒</translation>
    </message>
    <message>
        <source>these settings</source>
        <translation>当前设置</translation>
    </message>
    <message>
        <source>local steps: %1</source>
        <translation>本地步数：%1</translation>
    </message>
</context>
<context>
    <name>paceline::RunTable</name>
    <message>
        <source>Runs</source>
        <translation>任务</translation>
    </message>
</context>
<context>
    <name>paceline::RunTableModel</name>
    <message>
        <source>Run</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>开始时间</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Policy</source>
        <translation>策略</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Samples/s</source>
        <translation>样本/秒</translation>
    </message>
    <message>
        <source>Tags and note</source>
        <translation>标签和备注</translation>
    </message>
    <message>
        <source>Select %1</source>
        <translation>选择 %1</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
</context>
<context>
    <name>paceline::RunTabs</name>
    <message>
        <source>Open runs</source>
        <translation>已打开的任务</translation>
    </message>
    <message>
        <source>Close this run&apos;s tab. The run goes on.</source>
        <translation>关闭此任务的标签页。任务仍会继续。</translation>
    </message>
</context>
<context>
    <name>paceline::RunsPage</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>paceline::SampleGrid</name>
    <message>
        <source>The first samples</source>
        <translation>前几个样本</translation>
    </message>
    <message>
        <source>Labels: %1</source>
        <translation>标签：%1</translation>
    </message>
</context>
<context>
    <name>paceline::SettingsForm</name>
    <message>
        <source>Advanced: %1</source>
        <translation>高级：%1</translation>
    </message>
    <message>
        <source>A setting here has a problem.</source>
        <translation>此处有一项设置存在问题。</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
</context>
<context>
    <name>paceline::ShareBar</name>
    <message>
        <source>Shares of the work</source>
        <translation>工作份额</translation>
    </message>
    <message>
        <source>Left and right move a boundary; up and down choose another.</source>
        <translation>左右键移动边界；上下键选择其他边界。</translation>
    </message>
</context>
<context>
    <name>paceline::ShareEditor</name>
    <message>
        <source>Split of the data</source>
        <translation>数据分配</translation>
    </message>
    <message>
        <source>By measured speed</source>
        <translation>按实测速度</translation>
    </message>
    <message>
        <source>Fixed</source>
        <translation>固定</translation>
    </message>
    <message>
        <source>Name each host&apos;s devices to see the shares here, and to drag them</source>
        <translation>指定每台主机的设备后，即可在此查看并拖动份额</translation>
    </message>
    <message>
        <source>One replica does all of the work</source>
        <translation>全部工作由一个副本承担</translation>
    </message>
    <message>
        <source>Fixed shares need two replicas or more, and each host&apos;s devices named.</source>
        <translation>固定份额需要至少两个副本，并指定每台主机的设备。</translation>
    </message>
    <message>
        <source>From the last check&apos;s speeds. Drag to set fixed shares</source>
        <translation>依据上次检查测得的速度。拖动可设定固定份额</translation>
    </message>
    <message>
        <source>Not measured yet. Use Check hosts, or drag to set fixed shares</source>
        <translation>尚未测量。可用“检查主机”测量，或拖动以设定固定份额</translation>
    </message>
    <message>
        <source>Drag a boundary to give a faster rank more samples</source>
        <translation>拖动边界，为较快的 rank 分配更多样本</translation>
    </message>
</context>
<context>
    <name>paceline::Sidebar</name>
    <message>
        <source>Paceline</source>
        <translation>Paceline</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Monitor</source>
        <translation>监控</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>ACTIVE</source>
        <translation>进行中</translation>
    </message>
    <message>
        <source>Light or dark</source>
        <translation>浅色或深色</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>%1 (model-translated)</source>
        <translation>%1（模型翻译）</translation>
    </message>
</context>
<context>
    <name>paceline::SourceList</name>
    <message>
        <source>%1, validation</source>
        <translation>%1，验证</translation>
    </message>
    <message>
        <source>training</source>
        <translation>训练中</translation>
    </message>
    <message>
        <source>validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>all</source>
        <translation>总计</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>rank %1</translation>
    </message>
    <message>
        <source>median of %1</source>
        <translation>%1 项的中位数</translation>
    </message>
    <message>
        <source>%1, weights</source>
        <translation>%1，权重</translation>
    </message>
    <message>
        <source>%1, gradients</source>
        <translation>%1，梯度</translation>
    </message>
    <message>
        <source>optimiser %1</source>
        <translation>优化器 %1</translation>
    </message>
</context>
<context>
    <name>paceline::StageMap</name>
    <message>
        <source>Layers by device</source>
        <translation>各设备上的层</translation>
    </message>
    <message>
        <source>Left and right choose a layer; up and down move it to another rank.</source>
        <translation>左右键选择层；上下键将其移到另一个 rank。</translation>
    </message>
    <message>
        <source>Stage %1</source>
        <translation>阶段 %1</translation>
    </message>
    <message>
        <source>Layer %1: %2, output %3
%4 parameters %7
Stage %5, rank %6</source>
        <translation>层 %1：%2，输出 %3
%4 个参数 %7
阶段 %5，rank %6</translation>
    </message>
</context>
<context>
    <name>paceline::StartPage</name>
    <message>
        <source>My Python model</source>
        <translation>我的 Python 模型</translation>
    </message>
    <message>
        <source>Your model, data and loss, from a skeleton or your own file. Fast devices do more of the work.</source>
        <translation>你的模型、数据和损失，可从代码骨架开始或使用自己的文件。快的设备承担更多工作。</translation>
    </message>
    <message>
        <source>My torchrun script</source>
        <translation>我的 torchrun 脚本</translation>
    </message>
    <message>
        <source>Launched, restarted and watched as it is. A script keeps its own averaging.</source>
        <translation>原样启动、重启和监控。脚本沿用自己的平均方式。</translation>
    </message>
    <message>
        <source>Built-in demo</source>
        <translation>内置演示</translation>
    </message>
    <message>
        <source>A small net on Fashion-MNIST, on three unequal CPU ranks of this machine.</source>
        <translation>用本机三个速度不同的 CPU rank，在 Fashion-MNIST 上训练一个小型网络。</translation>
    </message>
    <message>
        <source>Pipeline</source>
        <translation>流水线</translation>
    </message>
    <message>
        <source>A transformer cut into stages, for models that don&apos;t fit on one device.</source>
        <translation>划分为多个阶段的 Transformer，适用于单个设备放不下的模型。</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>What do you want to train?</source>
        <translation>想训练什么？</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Nothing is training. Runs go on when the window is closed.</source>
        <translation>当前没有任务在训练。关闭窗口后任务仍会继续。</translation>
    </message>
    <message>
        <source>Recent files</source>
        <translation>最近的文件</translation>
    </message>
    <message>
        <source>Active runs</source>
        <translation>进行中的任务</translation>
    </message>
    <message>
        <source>Fine-tune a model</source>
        <translation>微调模型</translation>
    </message>
    <message>
        <source>A Hugging Face model and a file of your examples. No code is needed.</source>
        <translation>一个 Hugging Face 模型，加上你的示例文件。无需代码。</translation>
    </message>
</context>
<context>
    <name>paceline::SweepAxisRow</name>
    <message>
        <source>Setting to vary</source>
        <translation>要扫描的设置</translation>
    </message>
    <message>
        <source>Choose or type a setting</source>
        <translation>选择或输入设置</translation>
    </message>
    <message>
        <source>Its values</source>
        <translation>取值</translation>
    </message>
    <message>
        <source>Its values, such as %1</source>
        <translation>取值，例如 %1</translation>
    </message>
    <message>
        <source>Remove this setting</source>
        <translation>删除此设置</translation>
    </message>
    <message>
        <source>takes %1</source>
        <translation>可取值：%1</translation>
    </message>
    <message>
        <source>now %1</source>
        <translation>当前为 %1</translation>
    </message>
</context>
<context>
    <name>paceline::SweepForm</name>
    <message>
        <source>Compare the three policies</source>
        <translation>对比三种策略</translation>
    </message>
    <message>
        <source>Queue the runs</source>
        <translation>将任务加入队列</translation>
    </message>
    <message>
        <source>Vary another setting</source>
        <translation>添加要扫描的设置</translation>
    </message>
    <message>
        <source>Install missing packages on the hosts</source>
        <translation>在主机上安装缺少的软件包</translation>
    </message>
    <message>
        <source>The sweep&apos;s runs</source>
        <translation>此次参数扫描的任务</translation>
    </message>
    <message>
        <source>Back to all runs</source>
        <translation>返回所有任务</translation>
    </message>
    <message>
        <source>Configure a run</source>
        <translation>配置任务</translation>
    </message>
    <message>
        <source>Sweep</source>
        <translation>参数扫描</translation>
    </message>
    <message>
        <source>Settings to vary</source>
        <translation>要扫描的设置</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>The runs are being checked.</source>
        <translation>正在检查任务。</translation>
    </message>
    <message>
        <source>Correct the run file in Configure.</source>
        <translation>请在“配置”中修正任务文件。</translation>
    </message>
    <message>
        <source>Correct the values above.</source>
        <translation>请更正上面的值。</translation>
    </message>
    <message>
        <source>Give a setting some values. Each combination becomes a run, up to %1.</source>
        <translation>请为某项设置给出几个取值。每种组合生成一个任务，最多 %1 个。</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>检查结果</translation>
    </message>
    <message>
        <source>Valid</source>
        <translation>有效</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Nothing is queued until every run is valid.</source>
        <translation>所有任务都有效后才能加入队列。</translation>
    </message>
    <message>
        <source>%1 in all. They start in this order as their devices come free, also when the window is closed.</source>
        <translation>共 %1 个。所需设备空闲后将按此顺序启动，关闭窗口也不受影响。</translation>
    </message>
    <message>
        <source>Open a run file first.</source>
        <translation>请先打开任务文件。</translation>
    </message>
    <message>
        <source>The last action is not done yet.</source>
        <translation>上一项操作尚未完成。</translation>
    </message>
    <message>
        <source>A script keeps its own averaging.</source>
        <translation>脚本沿用自己的平均方式。</translation>
    </message>
    <message>
        <source>Queues the run file as it is under sync, cadence and async.</source>
        <translation>将任务文件原样以 sync、cadence 和 async 各排入一个任务。</translation>
    </message>
    <message>
        <source>The form has room for %1 settings.</source>
        <translation>此表单最多容纳 %1 项设置。</translation>
    </message>
    <message>
        <source>A sweep varies the open run file, but no run file is open.</source>
        <translation>参数扫描基于已打开的任务文件，但当前未打开任何文件。</translation>
    </message>
</context>
<context>
    <name>paceline::SwitchInput</name>
    <message>
        <source>On</source>
        <translation>开</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>关</translation>
    </message>
</context>
<context>
    <name>paceline::TimelineCard</name>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>These are the newest steps. Scroll to zoom, and drag to pan.</source>
        <translation>这是最新的几步。滚动可缩放，拖动可平移。</translation>
    </message>
    <message>
        <source>Back to the end</source>
        <translation>回到末尾</translation>
    </message>
    <message>
        <source>Back to live</source>
        <translation>回到实时</translation>
    </message>
    <message>
        <source>Deselect</source>
        <translation>取消选择</translation>
    </message>
    <message>
        <source>Select</source>
        <translation>选择</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Saves the interval that is shown as PNG, SVG or PDF.</source>
        <translation>将当前显示的时段保存为 PNG、SVG 或 PDF。</translation>
    </message>
    <message>
        <source>Breaks down the interval that is shown, by rank. Shift-drag selects any interval.</source>
        <translation>按 rank 细分当前显示的时段。按住 Shift 拖动可选择任意时段。</translation>
    </message>
</context>
<context>
    <name>paceline::TimelinePainter</name>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>step time</source>
        <translation>每步耗时</translation>
    </message>
</context>
<context>
    <name>paceline::TimelineView</name>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Plus and minus zoom, the arrows pan, Home shows the whole run and End its newest steps. Space selects what is shown, and Escape drops the selection.</source>
        <translation>加减号键缩放，方向键平移，Home 显示整个任务，End 显示最新几步。空格键选择当前显示的时段，Escape 取消选择。</translation>
    </message>
    <message>
        <source>The timeline is off for this run: ddp.timeline is false.</source>
        <translation>此任务未开启时间线：ddp.timeline 为 false。</translation>
    </message>
    <message>
        <source>Nothing was recorded.</source>
        <translation>没有任何记录。</translation>
    </message>
    <message>
        <source>Waiting for the first steps.</source>
        <translation>正在等待最初几步。</translation>
    </message>
    <message>
        <source>Rank %1, step %2</source>
        <translation>Rank %1，第 %2 步</translation>
    </message>
    <message>
        <source>Rank %1, steps %2 to %3</source>
        <translation>Rank %1，第 %2 至 %3 步</translation>
    </message>
    <message>
        <source>Micro-batch %1, to rank %2</source>
        <translation>微批次 %1，发往 rank %2</translation>
    </message>
    <message>
        <source>Micro-batch %1, stage %2</source>
        <translation>微批次 %1，阶段 %2</translation>
    </message>
    <message>
        <source>%1: %2 ms</source>
        <translation>%1：%2 毫秒</translation>
    </message>
    <message>
        <source>Drag here, or anywhere with Shift, to select an interval.</source>
        <translation>在此处拖动，或按住 Shift 在任意位置拖动，可选择时段。</translation>
    </message>
</context>
<context>
    <name>paceline::TokenView</name>
    <message>
        <source>The first records, as the model sees them</source>
        <translation>模型所看到的前几条记录</translation>
    </message>
    <message>
        <source>%1 · %2 tokens · label: %3</source>
        <translation>%1 · %2 个 token · 标签：%3</translation>
    </message>
    <message>
        <source>%1 · %2 tokens, %3 trained</source>
        <translation>%1 · %2 个 token，%3 个参与训练</translation>
    </message>
    <message>
        <source>read by the model</source>
        <translation>模型会读取</translation>
    </message>
    <message>
        <source>read, but not trained on</source>
        <translation>会读取，但不参与训练</translation>
    </message>
    <message>
        <source>cut off</source>
        <translation>已截断</translation>
    </message>
    <message>
        <source>trained: the loss counts these tokens</source>
        <translation>参与训练：这些 token 计入损失</translation>
    </message>
</context>
<context>
    <name>paceline::WorkloadKindRow</name>
    <message>
        <source>Layers</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Python code</source>
        <translation>Python 代码</translation>
    </message>
    <message>
        <source>torchrun script</source>
        <translation>torchrun 脚本</translation>
    </message>
    <message>
        <source>What to train</source>
        <translation>训练内容</translation>
    </message>
    <message>
        <source>A model of built-in layers, on data files. No code is needed</source>
        <translation>由内置层构成的模型，用数据文件训练。无需代码</translation>
    </message>
    <message>
        <source>Your model, data set and loss; Paceline runs the loop and the averaging</source>
        <translation>你的模型、数据集和损失；Paceline 负责训练循环和求平均</translation>
    </message>
    <message>
        <source>Your program, run unchanged. Paceline launches and watches it</source>
        <translation>你的程序，原样运行。Paceline 负责启动和监控</translation>
    </message>
    <message>
        <source>Pretrained model</source>
        <translation>预训练模型</translation>
    </message>
    <message>
        <source>Fine-tunes a Hugging Face model on your records. No code is needed</source>
        <translation>用你的记录微调 Hugging Face 模型。无需代码</translation>
    </message>
</context>
<context>
    <name>paceline::YamlPane</name>
    <message>
        <source>The run file&apos;s text</source>
        <translation>任务文件的文本</translation>
    </message>
</context>
<context>
    <name>packages_missing</name>
    <message>
        <source>%1 lacks these packages: %2. With --install, they are put in Paceline&apos;s own folder.</source>
        <translation>%1 缺少以下软件包：%2。使用 --install 可将其安装到 Paceline 自己的文件夹中。</translation>
    </message>
    <message>
        <source>Host %1: %2</source>
        <translation>主机 %1：%2</translation>
    </message>
    <message>
        <source>It can&apos;t reach the Hugging Face Hub, so this machine has to download the model for it. %1</source>
        <translation>它无法连接 Hugging Face Hub，因此须由本机代为下载模型。%1</translation>
    </message>
</context>
<context>
    <name>packages_present</name>
    <message>
        <source>It has %1</source>
        <translation>已安装 %1</translation>
    </message>
</context>
<context>
    <name>padding_same</name>
    <message>
        <source>padding: same needs an odd kernel and stride 1. Give a number.</source>
        <translation>padding: same 要求核大小为奇数且步幅为 1。请给出数值。</translation>
    </message>
</context>
<context>
    <name>parameter_changed</name>
    <message>
        <source>The workload changed %1 from %2 to %3. A parameter&apos;s shape, type and device must stay as they are: make that change in model().</source>
        <translation>工作负载将 %1 从 %2 改成了 %3。参数的形状、类型和设备必须保持不变：请在 model() 中进行此修改。</translation>
    </message>
</context>
<context>
    <name>parameter_replaced</name>
    <message>
        <source>The workload added %1 to the model during the run, or put a new Parameter in its place. No optimiser trains that. Build it in model(), frozen if need be, and assign new values to its data.</source>
        <translation>工作负载在任务期间向模型添加了 %1，或用新的 Parameter 替换了它。没有优化器会训练它。请在 model() 中构建它（必要时先冻结），并把新值赋给它的 data。</translation>
    </message>
</context>
<context>
    <name>partitioned</name>
    <message>
        <source>There is no connection between it and these ranks: %1. Check the network and the firewalls.</source>
        <translation>它与以下 rank 之间没有连接：%1。请检查网络和防火墙。</translation>
    </message>
</context>
<context>
    <name>patch_busy</name>
    <message>
        <source>Another change to %1 is under way. Try again when it is done.</source>
        <translation>%1 正在进行另一项变更。请在其完成后重试。</translation>
    </message>
</context>
<context>
    <name>patch_declined</name>
    <message>
        <source>The workload&apos;s apply_patch did not take the change, so nothing has changed. To build the workload anew with it, use &apos;paceline patch --as warm&apos;; for a new run, --as cold.</source>
        <translation>工作负载的 apply_patch 未接受此变更，因此没有任何变化。要按此变更重建工作负载，请使用“paceline patch --as warm”；要新建任务，请使用 --as cold。</translation>
    </message>
</context>
<context>
    <name>patch_kind</name>
    <message>
        <source>This is a hot change: the new ranks join the others, which go on meanwhile.</source>
        <translation>这是热变更：新 rank 加入，其他 rank 在此期间继续训练。</translation>
    </message>
    <message>
        <source>This is a hot change: all ranks take it at one step, and go on.</source>
        <translation>这是热变更：所有 rank 在同一步应用它，然后继续。</translation>
    </message>
    <message>
        <source>This is a warm change: the run saves, and starts again from there.</source>
        <translation>这是温变更：任务先保存，再从该处重新启动。</translation>
    </message>
    <message>
        <source>This is a cold change: this run stops, and a new one starts from the beginning.</source>
        <translation>这是冷变更：此任务停止，新任务从头开始。</translation>
    </message>
</context>
<context>
    <name>patch_late</name>
    <message>
        <source>The run ended before it took the change. Resume it with --set.</source>
        <translation>任务在应用变更之前已结束。请使用 --set 恢复它。</translation>
    </message>
</context>
<context>
    <name>patch_split</name>
    <message>
        <source>Its apply_patch returned a different answer from rank 0&apos;s. Make it return the same on all ranks, and resume the run.</source>
        <translation>它的 apply_patch 返回结果与 rank 0 不同。请让所有 rank 返回相同结果，然后恢复任务。</translation>
    </message>
</context>
<context>
    <name>patch_unsupported</name>
    <message>
        <source>This is a %1 change, but the run&apos;s patch_support is [%2]. Start a new run for it.</source>
        <translation>这是 %1 变更，但任务的 patch_support 为 [%2]。请为此新建任务。</translation>
    </message>
</context>
<context>
    <name>patched</name>
    <message>
        <source>Made from %2, with %1</source>
        <translation>基于 %2 创建，变更为 %1</translation>
    </message>
    <message>
        <source>Starting again with %1</source>
        <translation>正在以 %1 重新启动</translation>
    </message>
    <message>
        <source>Changed after step %1: %2</source>
        <translation>第 %1 步后变更：%2</translation>
    </message>
    <message>
        <source>The workload declined a change after step %1: %2</source>
        <translation>工作负载在第 %1 步后拒绝了一项变更：%2</translation>
    </message>
    <message>
        <source>All ranks took the change after step %1.</source>
        <translation>所有 rank 已在第 %1 步后应用变更。</translation>
    </message>
    <message>
        <source>The new ranks have joined the others, by step %1.</source>
        <translation>截至第 %1 步，新 rank 已全部加入。</translation>
    </message>
    <message>
        <source>The run stopped at step %1, and is starting again.</source>
        <translation>任务已在第 %1 步停止，正在重新启动。</translation>
    </message>
    <message>
        <source>The new run is %1</source>
        <translation>新任务为 %1</translation>
    </message>
</context>
<context>
    <name>peer_lost</name>
    <message>
        <source>The connection to another rank broke. Check the network and the other ranks&apos; logs. %1</source>
        <translation>与另一个 rank 的连接已中断。请检查网络和其他 rank 的日志。%1</translation>
    </message>
</context>
<context>
    <name>placed_twice</name>
    <message>
        <source>&apos;%1&apos; and &apos;%2&apos; run together, but are given different places. Remove one.</source>
        <translation>“%1”和“%2”须一起运行，却被指定了不同的位置。请删除其中一个。</translation>
    </message>
</context>
<context>
    <name>plan_too_large</name>
    <message>
        <source>A plan may have %1 micro-batches and %2 operations; this has %3 and %4. Use fewer micro-batches, and training.grad_accumulation.</source>
        <translation>一个计划最多可有 %1 个微批次和 %2 个操作，而此计划分别有 %3 个和 %4 个。请减少微批次，并使用 training.grad_accumulation。</translation>
    </message>
</context>
<context>
    <name>planned</name>
    <message>
        <source>layer &apos;%1&apos;</source>
        <translation>层“%1”</translation>
    </message>
    <message>
        <source>layers &apos;%1&apos; to &apos;%2&apos;</source>
        <translation>层“%1”至“%2”</translation>
    </message>
    <message>
        <source>Stage %1: %2, on ranks %3</source>
        <translation>阶段 %1：%2，位于 rank %3</translation>
    </message>
    <message>
        <source>Stage %1: %2, on rank %3</source>
        <translation>阶段 %1：%2，位于 rank %3</translation>
    </message>
</context>
<context>
    <name>policy_too_large</name>
    <message>
        <source>%1 was not timed, since a GPU lacks the memory for it</source>
        <translation>未测量 %1，因为某个 GPU 的显存不够</translation>
    </message>
</context>
<context>
    <name>pool_padding</name>
    <message>
        <source>A pool&apos;s padding may be at most half of its kernel. Lower it.</source>
        <translation>池化层的填充最多为核大小的一半。请调低。</translation>
    </message>
</context>
<context>
    <name>precision_chosen</name>
    <message>
        <source>The precision is %1, which suits all devices</source>
        <translation>精度为 %1，适合所有设备</translation>
    </message>
</context>
<context>
    <name>preview_failed</name>
    <message>
        <source>The records can&apos;t be shown: %1.</source>
        <translation>无法显示记录：%1。</translation>
    </message>
</context>
<context>
    <name>probe_failed</name>
    <message>
        <source>Paceline&apos;s probe failed, so no more is recorded of this rank. The script goes on. %1</source>
        <translation>Paceline 的探针出错，不再记录此 rank。脚本仍继续运行。%1</translation>
    </message>
</context>
<context>
    <name>question</name>
    <message>
        <source>The login to %1 waits for an answer. Open the run, or watch it, to give it.</source>
        <translation>登录 %1 正在等待回答。请打开或跟踪该任务来回答。</translation>
    </message>
</context>
<context>
    <name>queue_held</name>
    <message>
        <source>%1 may still be using %2, but its supervisor keeps ending. Resume or stop that run. Or stop this one, and resume it without the queue.</source>
        <translation>%1 可能仍在使用 %2，但它的监管进程反复退出。请恢复或停止该任务；或者停止本任务，再不经队列恢复它。</translation>
    </message>
</context>
<context>
    <name>queued</name>
    <message>
        <source>Waiting until %1 is done with %3 on %2.</source>
        <translation>正在等待 %1 用完 %2 上的 %3。</translation>
    </message>
    <message>
        <source>Waiting until %1 is done with the devices of %2.</source>
        <translation>正在等待 %1 用完 %2 的设备。</translation>
    </message>
</context>
<context>
    <name>range</name>
    <message>
        <source>from %1 to %2</source>
        <translation>介于 %1 和 %2 之间</translation>
    </message>
    <message>
        <source>above %1</source>
        <translation>大于 %1</translation>
    </message>
    <message>
        <source>from %1</source>
        <translation>不小于 %1</translation>
    </message>
    <message>
        <source>%1 and below %2</source>
        <translation>%1 且小于 %2</translation>
    </message>
    <message>
        <source>%1 and up to %2</source>
        <translation>%1 且不大于 %2</translation>
    </message>
</context>
<context>
    <name>rank_count</name>
    <message>
        <source>A replica takes %1 ranks here, but the run has %2. Give it a multiple of %1, or name other devices.</source>
        <translation>此处一个副本需要 %1 个 rank，但任务有 %2 个。请将 rank 数设为 %1 的倍数，或指定其他设备。</translation>
    </message>
    <message>
        <source>%1 stages take %2 ranks, but the run has %3. Use fewer stages, or the interleaved schedule, which gives a rank several.</source>
        <translation>%1 个阶段需要 %2 个 rank，但任务有 %3 个。请减少阶段，或使用可为一个 rank 分配多个阶段的 interleaved 调度。</translation>
    </message>
    <message>
        <source>A replica takes %1 ranks (%3 in the pipeline x tp_size %4), but the run has %2. Give it a multiple of %1, or change these numbers.</source>
        <translation>一个副本需要 %1 个 rank（流水线 %3 个 x tp_size %4），但任务有 %2 个。请将 rank 数设为 %1 的倍数，或修改这些数值。</translation>
    </message>
</context>
<context>
    <name>rank_exited</name>
    <message>
        <source>Its process ended early, with status %1. See its log.</source>
        <translation>其进程提前退出，状态码为 %1。请查看其日志。</translation>
    </message>
</context>
<context>
    <name>rank_hung</name>
    <message>
        <source>It has made no progress for %1 s; its phase is %2. See its stack, or raise cluster.hang_after if that is as expected.</source>
        <translation>它已有 %1 秒没有进展；当前环节为“%2”。请查看其调用栈；如属正常，请调高 cluster.hang_after。</translation>
    </message>
</context>
<context>
    <name>rank_killed</name>
    <message>
        <source>Its process was killed (signal 9), by someone or for lack of memory. Check the host&apos;s memory.</source>
        <translation>其进程被终止（信号 9），可能是人为操作或内存不足。请检查主机的内存。</translation>
    </message>
    <message>
        <source>Its process ended on signal %1 (%2). See its log.</source>
        <translation>其进程因信号 %1（%2）退出。请查看其日志。</translation>
    </message>
</context>
<context>
    <name>rank_left_empty</name>
    <message>
        <source>That would leave a rank without a layer.</source>
        <translation>这会使某个 rank 没有任何层。</translation>
    </message>
</context>
<context>
    <name>rank_silent</name>
    <message>
        <source>It has given no sign of life for %1 s, though its host answers. Its process is stopped, or its host is swapping.</source>
        <translation>其主机有响应，但它已有 %1 秒毫无动静。其进程已被暂停，或主机正在进行内存交换。</translation>
    </message>
</context>
<context>
    <name>rank_speeds</name>
    <message>
        <source>Samples/s of its ranks: %1</source>
        <translation>其各 rank 的样本/秒：%1</translation>
    </message>
</context>
<context>
    <name>ranks_go_on</name>
    <message>
        <source>%1 The run goes on with %2 of its %3 ranks.</source>
        <translation>%1 任务以 %3 个 rank 中的 %2 个继续。</translation>
    </message>
</context>
<context>
    <name>ranks_regroup</name>
    <message>
        <source>%1 The ranks regroup.</source>
        <translation>%1 各 rank 正在重新组网。</translation>
    </message>
</context>
<context>
    <name>ratio_count</name>
    <message>
        <source>There are %1 ratios for %2 ranks. Give one for each rank.</source>
        <translation>有 %2 个 rank，却给出了 %1 个比例。请为每个 rank 各给一个。</translation>
    </message>
    <message>
        <source>There are %1 ratios for %2 replicas. Give one for each replica.</source>
        <translation>有 %2 个副本，却给出了 %1 个比例。请为每个副本各给一个。</translation>
    </message>
</context>
<context>
    <name>reached</name>
    <message>
        <source>To %1: %2, %3, encrypted</source>
        <translation>到 %1：%2，%3，已加密</translation>
    </message>
    <message>
        <source>To %1: %2, from %4, not encrypted</source>
        <translation>到 %1：%2，从 %4 发出，未加密</translation>
    </message>
</context>
<context>
    <name>reading_records</name>
    <message>
        <source>Reading the records</source>
        <translation>正在读取记录</translation>
    </message>
</context>
<context>
    <name>reconnected</name>
    <message>
        <source>Connected to %1 again</source>
        <translation>已重新连接到 %1</translation>
    </message>
</context>
<context>
    <name>records_cut</name>
    <message>
        <source>%1 of %2 records were cut short at %3 tokens, by max_length or the model. The first is %4.</source>
        <translation>%2 条记录中有 %1 条因 max_length 或模型的限制在 %3 个 token 处被截断。第一条是 %4。</translation>
    </message>
</context>
<context>
    <name>records_left_out</name>
    <message>
        <source>%1 of %2 records are left out, because they have nothing to train on in their first %3 tokens. The first is %4. Raise workload.fine_tune.max_length to keep them.</source>
        <translation>%2 条记录中有 %1 条被略去，因为它们的前 %3 个 token 中没有可训练的 token。第一条是 %4。如需保留，请调高 workload.fine_tune.max_length。</translation>
    </message>
</context>
<context>
    <name>records_repeated</name>
    <message>
        <source>%1 validation records are in the training data too, so they are left out of the validation.</source>
        <translation>有 %1 条验证记录也出现在训练数据中，因此不用于验证。</translation>
    </message>
</context>
<context>
    <name>relay_restarted</name>
    <message>
        <source>The relay on this machine had ended, and has been started again</source>
        <translation>本机的中继已退出，现已重新启动</translation>
    </message>
    <message>
        <source>The relay on %1 had ended, and has been started again</source>
        <translation>%1 上的中继已退出，现已重新启动</translation>
    </message>
</context>
<context>
    <name>remote_code</name>
    <message>
        <source>%1 needs Python code that comes with it. If you trust its author to run code on your hosts, set workload.fine_tune.trust_remote_code.</source>
        <translation>%1 需要运行其自带的 Python 代码。如果信任其作者，允许这些代码在你的主机上运行，请设置 workload.fine_tune.trust_remote_code。</translation>
    </message>
    <message>
        <source>%1 needs code from the hub, such as a kernel. If you trust its author to run code on your hosts, set workload.fine_tune.trust_remote_code. %2</source>
        <translation>%1 需要来自 Hub 的代码，例如内核。如果信任其作者，允许这些代码在你的主机上运行，请设置 workload.fine_tune.trust_remote_code。%2</translation>
    </message>
</context>
<context>
    <name>replicas_differ</name>
    <message>
        <source>The optimiser has parameters that DistributedDataParallel doesn&apos;t average. Unless that is meant, add or unfreeze them before the model is wrapped.</source>
        <translation>优化器中有些参数不由 DistributedDataParallel 求平均。若非有意如此，请在包装模型之前添加或解冻这些参数。</translation>
    </message>
    <message>
        <source>The script never calls its DistributedDataParallel wrapper. Call that in place of the model inside it.</source>
        <translation>脚本从未调用其 DistributedDataParallel 包装对象。请调用它，而不是其中的模型。</translation>
    </message>
    <message>
        <source>The last forward pass before the optimiser&apos;s step ran under no_sync(). Unless that is meant, run it outside no_sync().</source>
        <translation>优化器更新之前的最后一次前向传播是在 no_sync() 下运行的。若非有意如此，请在 no_sync() 之外运行它。</translation>
    </message>
    <message>
        <source>DistributedDataParallel averages the gradients, so look for code that changes weights, gradients or the optimiser differently on each rank.</source>
        <translation>DistributedDataParallel 已对梯度求平均，因此请查找在各 rank 上以不同方式修改权重、梯度或优化器的代码。</translation>
    </message>
    <message>
        <source>Unless that is meant, wrap the model in DistributedDataParallel, and call the wrapper.</source>
        <translation>若非有意如此，请用 DistributedDataParallel 包装模型，并调用包装后的对象。</translation>
    </message>
    <message>
        <source>The ranks&apos; weights are %1 apart at step %2, so they train different models. %3</source>
        <translation>在第 %2 步，各 rank 的权重相差 %1，因此它们训练的是不同的模型。%3</translation>
    </message>
    <message>
        <source>Their learning rates differ. Set the rate, and step its scheduler, in the same way on every rank.</source>
        <translation>它们的学习率不同。请在每个 rank 上以相同方式设置学习率并调用调度器。</translation>
    </message>
</context>
<context>
    <name>rerouted</name>
    <message>
        <source>A host that forwarded for others is lost, so they take other routes</source>
        <translation>为其他主机转发的主机已丢失，因此它们改用其他路由</translation>
    </message>
</context>
<context>
    <name>resource_class</name>
    <message>
        <source>The workload&apos;s resource_class is %1, but %2 of %3 ranks are on other devices. Change the hosts&apos; devices, or the class.</source>
        <translation>工作负载的 resource_class 为 %1，但 %3 个 rank 中有 %2 个在其他设备上。请修改主机的 devices 或该类别。</translation>
    </message>
</context>
<context>
    <name>restarted</name>
    <message>
        <source>%1 The script is started again: restart %2 of %3.</source>
        <translation>%1 正在重新启动脚本：第 %2 次重启，最多 %3 次。</translation>
    </message>
    <message>
        <source>%1 The run is launched again from its newest checkpoint: restart %2 of %3.</source>
        <translation>%1 正在从最新的检查点重新启动任务：第 %2 次重启，最多 %3 次。</translation>
    </message>
</context>
<context>
    <name>revision_not_found</name>
    <message>
        <source>%1 has no branch, tag or commit %2. Correct workload.fine_tune.revision.</source>
        <translation>%1 没有名为 %2 的分支、tag 或 commit。请更正 workload.fine_tune.revision。</translation>
    </message>
</context>
<context>
    <name>revived</name>
    <message>
        <source>Starting rank %1 again</source>
        <translation>正在重新启动 rank %1</translation>
    </message>
</context>
<context>
    <name>route</name>
    <message>
        <source>through %1</source>
        <translation>经由 %1</translation>
    </message>
    <message>
        <source>through this machine&apos;s SSH</source>
        <translation>经由本机的 SSH</translation>
    </message>
    <message>
        <source>direct</source>
        <translation>直连</translation>
    </message>
</context>
<context>
    <name>run_ambiguous</name>
    <message>
        <source>Several runs are named %1. Give the directory: %2</source>
        <translation>有多个任务名为 %1。请给出目录：%2</translation>
    </message>
</context>
<context>
    <name>run_exists</name>
    <message>
        <source>%1 is not empty. Choose another directory, or resume the run in it.</source>
        <translation>%1 不为空。请选择其他目录，或恢复其中的任务。</translation>
    </message>
</context>
<context>
    <name>run_file_changed</name>
    <message>
        <source>%1 has changed, but a resumed run keeps its settings. Change them with --set.</source>
        <translation>%1 已更改，但恢复的任务会保留原有设置。请用 --set 修改设置。</translation>
    </message>
</context>
<context>
    <name>run_own_file</name>
    <message>
        <source>%1 is among a run&apos;s own files, which must stay as they are. Choose another place.</source>
        <translation>%1 属于任务自身的文件，这些文件必须保持原样。请选择其他位置。</translation>
    </message>
</context>
<context>
    <name>same_file</name>
    <message>
        <source>That would write over %1 itself. Choose another file.</source>
        <translation>这会覆盖 %1 本身。请选择其他文件。</translation>
    </message>
</context>
<context>
    <name>saved</name>
    <message>
        <source>Saved a checkpoint at step %1</source>
        <translation>已在第 %1 步保存检查点</translation>
    </message>
</context>
<context>
    <name>schema_differs</name>
    <message>
        <source>This rank&apos;s model differs from rank 0&apos;s: %1. Build the same model on every rank.</source>
        <translation>此 rank 的模型与 rank 0 不同：%1。请在每个 rank 上构建相同的模型。</translation>
    </message>
    <message>
        <source>The model of rank %1 has other layers or shapes than that of rank %2. Build the same model on every rank, and check the hosts&apos; data_root.</source>
        <translation>Rank %1 的模型与 rank %2 的模型在层或形状上不同。请在每个 rank 上构建相同的模型，并检查各主机的 data_root。</translation>
    </message>
</context>
<context>
    <name>schema_mismatch</name>
    <message>
        <source>The model&apos;s schema hash is %1, not the one in workload.model_schema_hash. These tensors differ (found -&gt; expected): %2. Restore the model, or change the hash.</source>
        <translation>模型的结构哈希为 %1，与 workload.model_schema_hash 不符。以下张量不同（实际 -&gt; 预期）：%2。请还原模型，或修改哈希。</translation>
    </message>
    <message>
        <source>The model&apos;s schema hash is %1, not the one in workload.model_schema_hash. No model with that one has run on this host, to compare with. This model&apos;s tensors are listed in %2. Restore the model, or change the hash.</source>
        <translation>模型的结构哈希为 %1，与 workload.model_schema_hash 不符。此主机上未运行过具有预期哈希的模型，无从比较。此模型的张量列在 %2 中。请还原模型，或修改哈希。</translation>
    </message>
    <message>
        <source>%1 holds another model. These tensors differ (file -&gt; model): %2. Correct training.init_from, or the model.</source>
        <translation>%1 保存的是另一个模型。以下张量不同（文件 -&gt; 模型）：%2。请更正 training.init_from 或模型。</translation>
    </message>
    <message>
        <source>%1 holds another model. These tensors differ (checkpoint -&gt; model): %2. Restore the model, resume with --keep-code, or start a new run.</source>
        <translation>%1 中是另一个模型。以下张量不同（检查点 -&gt; 模型）：%2。请还原模型、使用 --keep-code 恢复，或开始新任务。</translation>
    </message>
    <message>
        <source>%1 The column %2 counts the rows, so it is no input. If Paceline 0.1 trained these weights with it, set workload.dataset.reader_version to 1.</source>
        <translation>%1 列 %2 是行号，因此不作为输入。如果这些权重是 Paceline 0.1 用该列训练的，请将 workload.dataset.reader_version 设为 1。</translation>
    </message>
    <message>
        <source>The workload now builds another model than the run trained: %1 differs. Restore its files.</source>
        <translation>工作负载现在构建的模型与任务训练的不同：%1 不一致。请恢复工作负载的文件。</translation>
    </message>
</context>
<context>
    <name>script_not_run</name>
    <message>
        <source>The script was not run, since it would write its files; so there is no prediction</source>
        <translation>脚本会写入文件，故未运行，因此没有预测</translation>
    </message>
</context>
<context>
    <name>second_document</name>
    <message>
        <source>A second document begins here. Keep one to a file.</source>
        <translation>从此处开始是第二个文档。每个文件请只保留一个文档。</translation>
    </message>
</context>
<context>
    <name>secrets_left_out</name>
    <message>
        <source>These files may hold credentials, and are not copied: %1. If the code needs one, name it in workload.runtime.include.</source>
        <translation>这些文件可能含有凭据，不会被复制：%1。如果代码需要其中的文件，请在 workload.runtime.include 中写明。</translation>
    </message>
    <message>
        <source>These files of the data may hold credentials, so it gets them empty: %1. If the code needs one, name it in workload.runtime.include.</source>
        <translation>数据中的这些文件可能含有凭据，因此该主机得到的是空文件：%1。如果代码需要其中的文件，请在 workload.runtime.include 中写明。</translation>
    </message>
</context>
<context>
    <name>set_up</name>
    <message>
        <source>1 rank</source>
        <translation>1 个 rank</translation>
    </message>
    <message>
        <source>%1 ranks on 1 host</source>
        <translation>1 台主机上 %1 个 rank</translation>
    </message>
    <message>
        <source>%1 ranks on %2 hosts</source>
        <translation>%2 台主机上 %1 个 rank</translation>
    </message>
    <message>
        <source>%1 stages</source>
        <translation>%1 个阶段</translation>
    </message>
</context>
<context>
    <name>shape_changed</name>
    <message>
        <source>Layer %1 gave %2, but the plan has %3. Between ranks a sample&apos;s shape is fixed: pad all batches to one length.</source>
        <translation>层 %1 的输出为 %2，但计划中为 %3。在 rank 之间传递时样本形状是固定的：请将所有批次填充到同一长度。</translation>
    </message>
</context>
<context>
    <name>similar_labels</name>
    <message>
        <source>The labels %1 (%2) and %3 (%4) count as two classes. If they are one, spell them alike.</source>
        <translation>标签 %1（%2）和 %3（%4）被视为两个类别。如果它们是同一类，请统一写法。</translation>
    </message>
</context>
<context>
    <name>single_sample</name>
    <message>
        <source>Batch norm can&apos;t train on a single sample. If that is an epoch&apos;s last batch, set training.drop_last. Otherwise raise the batch size, or lower training.grad_accumulation.</source>
        <translation>批归一化无法用单个样本训练。如果这是一个轮次的最后一个批次，请设置 training.drop_last。否则请增大批次大小，或减小 training.grad_accumulation。</translation>
    </message>
</context>
<context>
    <name>single_samples</name>
    <message>
        <source>A micro-batch may have a single sample, of which batch_norm takes no statistics. Use fewer or larger micro-batches.</source>
        <translation>微批次可能只有一个样本，batch_norm 无法据此计算统计量。请使用更少或更大的微批次。</translation>
    </message>
</context>
<context>
    <name>snapshot_too_large</name>
    <message>
        <source>%1 Or resume with --keep-code.</source>
        <translation>%1 或使用 --keep-code 恢复。</translation>
    </message>
    <message>
        <source>The code to copy is past the limit of 256 MiB or 20,000 files. The largest: %1. List what isn&apos;t code in workload.runtime.exclude, or name it as workload.dataset.root. To copy a smaller folder, name it in workload.runtime.module_search_roots.</source>
        <translation>要复制的代码超过了 256 MiB 或 20,000 个文件的上限。最大的有：%1。请将非代码内容列入 workload.runtime.exclude，或将其指定为 workload.dataset.root。若要复制更小的文件夹，请在 workload.runtime.module_search_roots 中指定。</translation>
    </message>
</context>
<context>
    <name>ssh_config</name>
    <message>
        <source>The SSH configuration cannot be read: %1. Correct it.</source>
        <translation>无法读取 SSH 配置：%1。请更正。</translation>
    </message>
</context>
<context>
    <name>stage_count</name>
    <message>
        <source>There are %2 stages, but this lists %1. Give a device for each.</source>
        <translation>共有 %2 个阶段，但此处列出了 %1 项。请为每个阶段各指定一个设备。</translation>
    </message>
</context>
<context>
    <name>stage_device</name>
    <message>
        <source>Stage %1 runs on rank %2, by stage_devices or another layer&apos;s entry. Name one device for it.</source>
        <translation>根据 stage_devices 或另一层的设置，阶段 %1 在 rank %2 上运行。请只为它指定一个设备。</translation>
    </message>
</context>
<context>
    <name>stage_empty</name>
    <message>
        <source>With layer %1 in stage %2, no layer is left for stage %3. Move it, or use fewer stages.</source>
        <translation>层 %1 放在阶段 %2 后，阶段 %3 就没有层了。请移动该层，或减少阶段。</translation>
    </message>
</context>
<context>
    <name>stage_order</name>
    <message>
        <source>Layer %1 is in stage %2, but layer %3 before it is in stage %4. Stages follow the layers&apos; order.</source>
        <translation>层 %1 在阶段 %2，但它前面的层 %3 却在阶段 %4。阶段须遵循层的顺序。</translation>
    </message>
</context>
<context>
    <name>stalled</name>
    <message>
        <source>A collective has not ended in %1 s. %2</source>
        <translation>一次集合通信过了 %1 秒仍未结束。%2</translation>
    </message>
    <message>
        <source>Check the network. If the GPUs are busy meanwhile, set NCCL_P2P_DISABLE to 1 in workload.runtime.env.</source>
        <translation>请检查网络。如果此时 GPU 处于忙碌状态，请在 workload.runtime.env 中将 NCCL_P2P_DISABLE 设为 1。</translation>
    </message>
    <message>
        <source>If the GPUs are busy meanwhile, set NCCL_P2P_DISABLE to 1 in workload.runtime.env.</source>
        <translation>如果此时 GPU 处于忙碌状态，请在 workload.runtime.env 中将 NCCL_P2P_DISABLE 设为 1。</translation>
    </message>
    <message>
        <source>Check the network between the hosts, and their firewalls.</source>
        <translation>请检查主机之间的网络及其防火墙。</translation>
    </message>
    <message>
        <source>Check whether the host is overloaded or swapping, and see the ranks&apos; logs.</source>
        <translation>请检查主机是否过载或正在进行内存交换，并查看各 rank 的日志。</translation>
    </message>
    <message>
        <source>All ranks have been in one collective for %1 s. %2</source>
        <translation>所有 rank 已在同一次集合通信中停留 %1 秒。%2</translation>
    </message>
</context>
<context>
    <name>state_dict_changed</name>
    <message>
        <source>These entries of the state dict have come or gone during the run: %1. To resume it, model() must build the model as it is now. For pruning, call torch.nn.utils.prune.identity there.</source>
        <translation>state dict 中的以下条目在任务期间出现或消失：%1。若要恢复任务，model() 必须按模型现在的样子构建它。对于剪枝，请在其中调用 torch.nn.utils.prune.identity。</translation>
    </message>
</context>
<context>
    <name>state_lost</name>
    <message>
        <source>The ranks of its replica were interrupted at different points.</source>
        <translation>其所在副本的各 rank 在不同位置被中断。</translation>
    </message>
    <message>
        <source>None of the remaining ranks holds the whole model.</source>
        <translation>剩余的 rank 都没有完整的模型。</translation>
    </message>
</context>
<context>
    <name>state_not_finite</name>
    <message>
        <source>The step that failed left values that are not finite in %1. They start afresh.</source>
        <translation>失败的那一步在 %1 中留下了非有限值。这些值将重新开始。</translation>
    </message>
</context>
<context>
    <name>stay_awake</name>
    <message>
        <source>This machine must stay awake and online during the run. Some of these hosts reach each other only through it: %1.</source>
        <translation>任务运行期间，本机必须保持唤醒并联网。以下主机中有些只能通过本机互通：%1。</translation>
    </message>
</context>
<context>
    <name>still_queued</name>
    <message>
        <source>The run is still queued. Stop it, then resume it with the change.</source>
        <translation>任务仍在排队。请先停止它，再在恢复时进行此变更。</translation>
    </message>
</context>
<context>
    <name>still_running</name>
    <message>
        <source>%1 is still running. Stop it first.</source>
        <translation>%1 仍在运行。请先停止它。</translation>
    </message>
    <message>
        <source>%1 is still queued or running. Stop it first.</source>
        <translation>%1 仍在排队或运行。请先停止它。</translation>
    </message>
</context>
<context>
    <name>stopping</name>
    <message>
        <source>Asked to stop</source>
        <translation>已请求停止</translation>
    </message>
</context>
<context>
    <name>straggler</name>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6 and spends %5 of its time loading data; its share went from %7 to %8.</source>
        <translation>自第 %6 步起，%2 上的 rank %1 耗时变为原来的 %3 倍，且有 %5 的时间在加载数据；其份额已从 %7 变为 %8。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6 and spends %5 of its time loading data; the others wait for %4 of theirs.</source>
        <translation>自第 %6 步起，%2 上的 rank %1 耗时变为原来的 %3 倍，且有 %5 的时间在加载数据；其他 rank 有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6; its share went from %7 to %8.</source>
        <translation>自第 %6 步起，%2 上的 rank %1 耗时变为原来的 %3 倍；其份额已从 %7 变为 %8。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6; the others wait for %4 of their time.</source>
        <translation>自第 %6 步起，%2 上的 rank %1 耗时变为原来的 %3 倍；其他 rank 有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 spends %5 of its time loading data, and the others wait for %4 of theirs.</source>
        <translation>%2 上的 rank %1 有 %5 的时间在加载数据，其他 rank 有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 works on its part of the model for %5 of the time, while the others are idle for %4 of theirs.</source>
        <translation>%2 上的 rank %1 有 %5 的时间在计算它负责的那部分模型，而其他 rank 有 %4 的时间空闲。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 is about as fast as the others but is given more work, so they wait for %4 of their time.</source>
        <translation>%2 上的 rank %1 与其他 rank 速度相近，但分到的工作更多，因此其他 rank 有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 (%9) computes %3 times slower than the others, which wait for %4 of their time.</source>
        <translation>%2 上的 rank %1（%9）计算耗时是其他 rank 的 %3 倍，其他 rank 有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>End the other work on %3, or give the rank cores of its own in %1.</source>
        <translation>请结束 %3 上的其他工作，或在 %1 中为该 rank 分配专用核心。</translation>
    </message>
    <message>
        <source>Look for other work or overheating on %3, or choose another device in %1.</source>
        <translation>请检查 %3 上是否有其他工作或过热，或在 %1 中选择其他设备。</translation>
    </message>
    <message>
        <source>Give that rank a smaller batch in the script, or train the model as a Python workload, whose work can be split by speed.</source>
        <translation>请在脚本中减小该 rank 的批次，或将模型改为 Python 工作负载，以便按速度分配工作。</translation>
    </message>
    <message>
        <source>To let the others do more, raise or remove %1.</source>
        <translation>要让其他 rank 多承担一些，请调高或删除 %1。</translation>
    </message>
    <message>
        <source>To split the work by speed, set %1 to %2.</source>
        <translation>要按速度分配工作，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>To split the work by speed, set %1 to %2, or ddp.policy to cadence.</source>
        <translation>要按速度分配工作，请将 %1 设为 %2，或将 ddp.policy 设为 cadence。</translation>
    </message>
    <message>
        <source>To let the others train ahead, set %1 to %2.</source>
        <translation>要让其他 rank 先行训练，请将 %1 设为 %2。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6. Other work on its host leaves it without a core for %5 of the time, and its share went from %7 to %8.</source>
        <translation>自第 %6 步起，%2 上的 rank %1 耗时变为原来的 %3 倍。主机上的其他工作使它有 %5 的时间分不到核心，其份额已从 %7 变为 %8。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6. Other work on its host leaves it without a core for %5 of the time, and the other ranks wait for %4 of their time.</source>
        <translation>自第 %6 步起，%2 上的 rank %1 耗时变为原来的 %3 倍。主机上的其他工作使它有 %5 的时间分不到核心，其他 rank 有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 spends %5 of its time loading data. Even with its share of the work at %8, the others wait for %4 of their time.</source>
        <translation>%2 上的 rank %1 有 %5 的时间在加载数据。即使其工作份额为 %8，其他 rank 仍有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Other work on %2 leaves rank %1 without a core for %5 of the time. Even with its share of the work at %8, the other ranks wait for %4 of their time.</source>
        <translation>%2 上的其他工作使 rank %1 有 %5 的时间分不到核心。即使其工作份额为 %8，其他 rank 仍有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Other work on %2 leaves rank %1 without a core for %5 of the time, and the other ranks wait for %4 of their time.</source>
        <translation>%2 上的其他工作使 rank %1 有 %5 的时间分不到核心，其他 rank 有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>Rank %1 on %2 (%9) computes %3 times slower than the others. Even with its share of the work at %8, they wait for %4 of their time.</source>
        <translation>%2 上的 rank %1（%9）计算耗时是其他 rank 的 %3 倍。即使其工作份额为 %8，其他 rank 仍有 %4 的时间在等待。</translation>
    </message>
    <message>
        <source>That rank is too slow even with the smallest share of the work, so consider removing its device from %1.</source>
        <translation>即使只分配最少的工作，该 rank 仍然太慢，可考虑将其设备从 %1 中移除。</translation>
    </message>
    <message>
        <source>Give that rank fewer layers in %1. Run &apos;paceline plan --measure&apos; to see stages that suit the devices.</source>
        <translation>请在 %1 中减少该 rank 负责的层。可运行“paceline plan --measure”查看适合各设备的阶段划分。</translation>
    </message>
</context>
<context>
    <name>stray_text</name>
    <message>
        <source>There is stray text outside the settings. Remove it.</source>
        <translation>设置之外有多余的文本。请删除。</translation>
    </message>
</context>
<context>
    <name>stuck</name>
    <message>
        <source>It has been loading its workload for %1 s. These ranks wait for it: %3.</source>
        <translation>它加载工作负载已有 %1 秒。以下 rank 在等待它：%3。</translation>
    </message>
    <message>
        <source>It has made no progress for %1 s; its phase is %2. No rank waits for it. It is declared lost after %4 s (cluster.hang_after).</source>
        <translation>它已有 %1 秒没有进展；当前环节为“%2”。没有 rank 在等待它。满 %4 秒（cluster.hang_after）时将判定它已丢失。</translation>
    </message>
    <message>
        <source>It has made no progress for %1 s; its phase is %2. These ranks wait for it: %3. It is declared lost after %4 s (cluster.hang_after).</source>
        <translation>它已有 %1 秒没有进展；当前环节为“%2”。以下 rank 在等待它：%3。满 %4 秒（cluster.hang_after）时将判定它已丢失。</translation>
    </message>
</context>
<context>
    <name>supervisor_gone</name>
    <message>
        <source>The run&apos;s supervisor has gone, but its ranks may still be training. Resume the run to follow it again, or stop it.</source>
        <translation>任务的监管进程已退出，但其 rank 可能仍在训练。请恢复任务以重新跟踪，或将其停止。</translation>
    </message>
    <message>
        <source>The run&apos;s processes were ended from outside, as by a restart. Resume it to go on from its last checkpoint.</source>
        <translation>任务的进程被外部终止，可能是重启所致。恢复任务即可从上一个检查点继续。</translation>
    </message>
</context>
<context>
    <name>sweep_broken</name>
    <message>
        <source>Not all of the sweep could be queued, so its runs were stopped. %1</source>
        <translation>参数扫描的任务未能全部加入队列，因此已将它们停止。%1</translation>
    </message>
</context>
<context>
    <name>sweep_no_effect</name>
    <message>
        <source>These values have no effect on this run file, so all the runs would be the same. Vary another setting.</source>
        <translation>这些值对此任务文件不起作用，所有任务都会相同。请扫描其他设置。</translation>
    </message>
    <message>
        <source>A script keeps its own averaging, so it has no policy to compare. Make it a Python workload first.</source>
        <translation>脚本沿用自己的平均方式，因此没有可对比的策略。请先将其改为 Python 工作负载。</translation>
    </message>
    <message>
        <source>One rank trains alone, so there is no policy to compare. Remove ddp.mode.</source>
        <translation>只有一个 rank 单独训练，因此没有可对比的策略。请删除 ddp.mode。</translation>
    </message>
</context>
<context>
    <name>sweep_too_large</name>
    <message>
        <source>That makes %1 runs, and a sweep may have up to %2. Give fewer values.</source>
        <translation>这会生成 %1 个任务，而一次参数扫描最多 %2 个。请减少取值。</translation>
    </message>
</context>
<context>
    <name>sync_batch_norm</name>
    <message>
        <source>%1 is a SyncBatchNorm, which can&apos;t share its statistics here: ranks have different numbers of batches. Use BatchNorm, which takes the same weights and normalises each rank&apos;s batch, or GroupNorm.</source>
        <translation>%1 是 SyncBatchNorm，它在这里无法共享统计量：各 rank 的批次数不同。请使用 BatchNorm（权重相同，对每个 rank 的批次归一化）或 GroupNorm。</translation>
    </message>
</context>
<context>
    <name>syntax</name>
    <message>
        <source>This is not valid YAML: %1. Check the indentation, quotes and brackets here and on the line before.</source>
        <translation>这不是有效的 YAML：%1。请检查此行和上一行的缩进、引号和括号。</translation>
    </message>
</context>
<context>
    <name>tab</name>
    <message>
        <source>This line is indented with a tab, which YAML forbids. Use spaces.</source>
        <translation>此行用制表符缩进，YAML 不允许这样做。请使用空格。</translation>
    </message>
</context>
<context>
    <name>table_note</name>
    <message>
        <source>This is from the table&apos;s first rows only.</source>
        <translation>以下仅基于表格的前若干行。</translation>
    </message>
    <message>
        <source>The table is over 4 MiB, so the launch checks it, and says what it drops, encodes and fills.</source>
        <translation>表格超过 4 MiB，因此在启动时检查，并说明丢弃、编码和填充的内容。</translation>
    </message>
    <message>
        <source>The row %1 is the header.</source>
        <translation>行 %1 是表头。</translation>
    </message>
    <message>
        <source>The label is the last column, %1.</source>
        <translation>标签是最后一列：%1。</translation>
    </message>
    <message>
        <source>%1 has no labels, so it is not used for validation.</source>
        <translation>%1 没有标签，因此不用于验证。</translation>
    </message>
    <message>
        <source>Dropped by the settings: %1.</source>
        <translation>按设置丢弃：%1。</translation>
    </message>
    <message>
        <source>Dropped as row counters: %1.</source>
        <translation>因是行号而丢弃：%1。</translation>
    </message>
    <message>
        <source>Row counters that stay inputs, as reader_version is 1: %1.</source>
        <translation>因 reader_version 为 1 而仍作为输入的行号列：%1。</translation>
    </message>
    <message>
        <source>Dropped as text that is nearly unique: %1.</source>
        <translation>因文本几乎各不相同而丢弃：%1。</translation>
    </message>
    <message>
        <source>Dropped as dates: %1.</source>
        <translation>因是日期而丢弃：%1。</translation>
    </message>
    <message>
        <source>Dropped as empty: %1.</source>
        <translation>因为空而丢弃：%1。</translation>
    </message>
    <message>
        <source>One-hot encoded, with the number of categories: %1.</source>
        <translation>已独热编码（括号内为类别数）：%1。</translation>
    </message>
    <message>
        <source>Only the %1 commonest values are categories in: %2.</source>
        <translation>以下列中只有最常见的 %1 个值作为类别：%2。</translation>
    </message>
    <message>
        <source>Taken for the same category: %1.</source>
        <translation>视为同一类别：%1。</translation>
    </message>
    <message>
        <source>Rows of %1 that are skipped, as they have no label or nothing else: %2. The first is row %3.</source>
        <translation>%1 中因没有标签或只有标签而跳过的行数：%2。第一处是第 %3 行。</translation>
    </message>
    <message>
        <source>Missing numbers in %1 are filled with the training rows&apos; median: %2.</source>
        <translation>%1 中缺失的数字以训练行的中位数填充：%2。</translation>
    </message>
    <message>
        <source>Missing text in %1 is encoded as all zeros: %2.</source>
        <translation>%1 中缺失的文本编码为全零：%2。</translation>
    </message>
    <message>
        <source>Text in %1 that is none of the categories is encoded as all zeros: %2.</source>
        <translation>%1 中不属于任何类别的文本编码为全零：%2。</translation>
    </message>
    <message>
        <source>Dropped, as the weights that the run starts from have no input for them: %1.</source>
        <translation>因起始权重没有对应的输入而丢弃：%1。</translation>
    </message>
</context>
<context>
    <name>tag_too_long</name>
    <message>
        <source>A tag may have up to %1 characters. Put longer text in the note.</source>
        <translation>标签最多 %1 个字符。较长的文本请写入备注。</translation>
    </message>
</context>
<context>
    <name>tensor_devices</name>
    <message>
        <source>There are %1 devices for a tp_size of %2. Name that many different ones, for the first stage or for each.</source>
        <translation>tp_size 为 %2，却给出了 %1 个设备。请为第一个阶段或每个阶段指定 %2 个不同的设备。</translation>
    </message>
    <message>
        <source>No stage runs on these devices. Let each stage&apos;s device be one of its group.</source>
        <translation>没有阶段在这些设备上运行。请让每个阶段的设备属于其所在的组。</translation>
    </message>
</context>
<context>
    <name>text_short</name>
    <message>
        <source>%1 has %2 bytes, too few for one sequence. Lower sequence_length.</source>
        <translation>%1 只有 %2 字节，不足一个序列。请调低 sequence_length。</translation>
    </message>
</context>
<context>
    <name>timing</name>
    <message>
        <source>Timing the workload</source>
        <translation>正在为工作负载计时</translation>
    </message>
    <message>
        <source>Timing the workload under each policy</source>
        <translation>正在按各策略为工作负载计时</translation>
    </message>
</context>
<context>
    <name>token_range</name>
    <message>
        <source>%1 has the token %2, but the embedding holds 0 to %3. Raise num_embeddings.</source>
        <translation>%1 含有 token %2，但 embedding 只涵盖 0 至 %3。请调高 num_embeddings。</translation>
    </message>
</context>
<context>
    <name>too_deep</name>
    <message>
        <source>The file is nested more than %1 levels deep. Flatten it.</source>
        <translation>文件嵌套超过 %1 层。请减少嵌套。</translation>
    </message>
</context>
<context>
    <name>too_few_ranks</name>
    <message>
        <source>The run has %1 ranks, but cluster.min_ranks is %2. Lower it, or add devices.</source>
        <translation>任务有 %1 个 rank，但 cluster.min_ranks 为 %2。请调低该值，或添加设备。</translation>
    </message>
    <message>
        <source>Too few ranks remain to go on.</source>
        <translation>剩余的 rank 太少，无法继续。</translation>
    </message>
</context>
<context>
    <name>too_large</name>
    <message>
        <source>A run file may have up to 1 MiB. Is this the right file?</source>
        <translation>任务文件最大为 1 MiB。是否选错了文件？</translation>
    </message>
    <message>
        <source>%1 is over 2 GiB, and a table is held in memory. Save it as npy, which is mapped.</source>
        <translation>%1 超过 2 GiB，而表格需全部载入内存。请保存为 npy，该格式使用内存映射。</translation>
    </message>
    <message>
        <source>%1 gives %2 samples of %3 inputs, which take over 4 GiB. Name columns such as %4 in workload.dataset.drop_columns, or save the inputs as npy.</source>
        <translation>%1 产生 %2 个样本，每个有 %3 个输入，占用超过 4 GiB。请在 workload.dataset.drop_columns 中列出 %4 等列，或将输入保存为 npy。</translation>
    </message>
</context>
<context>
    <name>too_many_hosts</name>
    <message>
        <source>At most %1 hosts can be saved. Forget one first.</source>
        <translation>最多可保存 %1 台主机。请先对其中一台选择“忘记”。</translation>
    </message>
</context>
<context>
    <name>too_many_layers</name>
    <message>
        <source>A model may have %1 layers, repeats included. Use fewer.</source>
        <translation>模型最多可有 %1 层（含重复）。请减少层数。</translation>
    </message>
</context>
<context>
    <name>too_many_stages</name>
    <message>
        <source>The model has %1 layers, too few for %2 stages. Use fewer stages.</source>
        <translation>模型只有 %1 层，不足以分成 %2 个阶段。请减少阶段。</translation>
    </message>
</context>
<context>
    <name>too_many_tags</name>
    <message>
        <source>A run may have up to %1 tags. Remove some.</source>
        <translation>一个任务最多可有 %1 个标签。请删除一些。</translation>
    </message>
</context>
<context>
    <name>too_many_values</name>
    <message>
        <source>The file holds more than %1 values once its aliases are expanded. Use fewer.</source>
        <translation>展开别名后，文件中的值超过 %1 个。请减少数量。</translation>
    </message>
</context>
<context>
    <name>torch_differs</name>
    <message>
        <source>It has PyTorch %1, but %2 has %3. Set its python to %4, which matches.</source>
        <translation>它的 PyTorch 是 %1，而 %2 的是 %3。请将其 python 设为版本一致的 %4。</translation>
    </message>
    <message>
        <source>It has PyTorch %1, but %2 has %3. Set each host&apos;s python to an environment of the same version; &apos;paceline runtime install --host HOST&apos; makes one.</source>
        <translation>它的 PyTorch 是 %1，而 %2 的是 %3。请将每台主机的 python 设为版本相同的环境；可用“paceline runtime install --host HOST”创建。</translation>
    </message>
</context>
<context>
    <name>torch_error</name>
    <message>
        <source>PyTorch failed: %1</source>
        <translation>PyTorch 出错：%1</translation>
    </message>
</context>
<context>
    <name>torch_found</name>
    <message>
        <source>PyTorch %1 with CUDA %3 and NCCL %4, in %2</source>
        <translation>PyTorch %1，带 CUDA %3 和 NCCL %4，位于 %2</translation>
    </message>
    <message>
        <source>PyTorch %1 without CUDA or NCCL, in %2</source>
        <translation>PyTorch %1，不带 CUDA 和 NCCL，位于 %2</translation>
    </message>
</context>
<context>
    <name>training</name>
    <message>
        <source>The script has started</source>
        <translation>脚本已启动</translation>
    </message>
    <message>
        <source>Training from step %1 to %2</source>
        <translation>从第 %1 步训练到第 %2 步</translation>
    </message>
    <message>
        <source>The script goes on from step %1</source>
        <translation>脚本从第 %1 步继续</translation>
    </message>
    <message>
        <source>The script has not loaded weights that it was seen to save, so its steps count from %1</source>
        <translation>脚本未加载它先前保存过的权重，因此步数从 %1 开始计</translation>
    </message>
    <message>
        <source>Training from step %1 until the data ends</source>
        <translation>从第 %1 步训练到数据结束</translation>
    </message>
</context>
<context>
    <name>trial_save</name>
    <message>
        <source>A checkpoint has %1, and takes %2 to save</source>
        <translation>一个检查点为 %1，保存需要 %2</translation>
    </message>
</context>
<context>
    <name>trying_nccl</name>
    <message>
        <source>Trying NCCL over the private network</source>
        <translation>正在私有网络上试验 NCCL</translation>
    </message>
</context>
<context>
    <name>trying_next_host</name>
    <message>
        <source>%1 Trying %2 instead.</source>
        <translation>%1 正在改用 %2 重试。</translation>
    </message>
</context>
<context>
    <name>two_batch_sizes</name>
    <message>
        <source>Give batch_size or global_batch_size, not both. Remove one, or set it to null.</source>
        <translation>batch_size 和 global_batch_size 只能给出一个。请删除其中一个，或将其设为 null。</translation>
    </message>
</context>
<context>
    <name>two_micro_batches</name>
    <message>
        <source>Give num_micro_batches or micro_batch_size, not both. Remove one, or set it to null.</source>
        <translation>num_micro_batches 和 micro_batch_size 只能给出一个。请删除其中一个，或将其设为 null。</translation>
    </message>
</context>
<context>
    <name>two_ssh_configs</name>
    <message>
        <source>%1 is reached through %2, but %3 through another SSH configuration, and a run has only one. Include one file in the other, and edit the hosts to use it.</source>
        <translation>%1 通过 %2 连接，%3 却通过另一个 SSH 配置连接，而一个任务只能使用一个配置。请在其中一个文件中用 Include 引入另一个，并编辑主机以使用该文件。</translation>
    </message>
</context>
<context>
    <name>unconfirmed</name>
    <message>
        <source>Its host could not be reached, so the rank may still be running there.</source>
        <translation>无法连接其主机，该 rank 可能仍在那里运行。</translation>
    </message>
</context>
<context>
    <name>uneven_split</name>
    <message>
        <source>Layer %1 has %2 %3, which %4 ranks cannot share equally. Change either number.</source>
        <translation>层 %1 的 %2 为 %3，无法由 %4 个 rank 均分。请修改其中一个数值。</translation>
    </message>
</context>
<context>
    <name>unknown_format</name>
    <message>
        <source>%1 names no kind of picture. Give a name that ends in .png, .svg or .pdf.</source>
        <translation>无法从 %1 判断图片格式。请给出以 .png、.svg 或 .pdf 结尾的名称。</translation>
    </message>
    <message>
        <source>%1 names no kind of report. Give a name that ends in .html, .pdf or .md.</source>
        <translation>无法从 %1 判断报告格式。请给出以 .html、.pdf 或 .md 结尾的名称。</translation>
    </message>
    <message>
        <source>%1 has no column %2, only: %3. Name the right one in workload.fine_tune.%4.</source>
        <translation>%1 没有列 %2，只有：%3。请在 workload.fine_tune.%4 中指定正确的列。</translation>
    </message>
    <message>
        <source>%1 has the columns %2, which fit no format. A record needs messages, conversations, prompt and completion, instruction and output, or text. Rename the columns, or set workload.fine_tune.text_column. A table&apos;s first line must name its columns.</source>
        <translation>%1 的列为 %2，不符合任何格式。记录需要有 messages、conversations、prompt 和 completion、instruction 和 output，或 text。请重命名这些列，或设置 workload.fine_tune.text_column。表格的第一行必须是列名。</translation>
    </message>
    <message>
        <source>%1 has a text and the column %2, which may be its label. To classify, set workload.fine_tune.label_column to %2. To train on the text alone, set workload.fine_tune.task to causal_lm.</source>
        <translation>%1 含有文本和列 %2，该列可能是它的标签。如需分类，请将 workload.fine_tune.label_column 设为 %2。如只在文本上训练，请将 workload.fine_tune.task 设为 causal_lm。</translation>
    </message>
</context>
<context>
    <name>unknown_key</name>
    <message>
        <source>Unknown key. Allowed here: %1.</source>
        <translation>未知的键。此处允许：%1。</translation>
    </message>
    <message>
        <source>Unknown key. Did you mean %1?</source>
        <translation>未知的键。是否想输入 %1？</translation>
    </message>
</context>
<context>
    <name>unlike_freezing</name>
    <message>
        <source>In step %1, %2 was frozen on this rank but not on another, so its gradient lacks this rank&apos;s samples. Ranks call loss() different numbers of times: decide by paceline.current_step(), and not by counting.</source>
        <translation>在第 %1 步，%2 在此 rank 上被冻结，在另一个 rank 上却没有，因此其梯度缺少此 rank 的样本。各 rank 调用 loss() 的次数不同：请根据 paceline.current_step() 判断，而不要自行计数。</translation>
    </message>
</context>
<context>
    <name>unreachable</name>
    <message>
        <source>Cannot connect to %1: %2. Check that ssh reaches it.</source>
        <translation>无法连接 %1：%2。请检查 ssh 能否连上它。</translation>
    </message>
    <message>
        <source>Cannot connect to %1 (%2, port %3): %4. Check that ssh reaches it.</source>
        <translation>无法连接 %1（%2，端口 %3）：%4。请检查 ssh 能否连上它。</translation>
    </message>
</context>
<context>
    <name>unused_method</name>
    <message>
        <source>The dataset&apos;s collate_fn is not used. To use it, call it from a method collate(samples) of the workload.</source>
        <translation>数据集的 collate_fn 未被使用。若要使用它，请在工作负载的 collate(samples) 方法中调用。</translation>
    </message>
    <message>
        <source>Paceline never calls the workload&apos;s %1(). Name it %2(), or _%1() if it is meant to go unused.</source>
        <translation>Paceline 从不调用工作负载的 %1()。请将其命名为 %2()；如果本就不打算使用，请命名为 _%1()。</translation>
    </message>
    <message>
        <source>The workload has %1() but no %2(), so a resumed run won&apos;t get its state back. Add that method.</source>
        <translation>工作负载有 %1() 却没有 %2()，因此恢复后的任务无法取回其状态。请添加该方法。</translation>
    </message>
    <message>
        <source>Paceline never calls the workload&apos;s %1(). The manual&apos;s page Python workloads lists what it calls.</source>
        <translation>Paceline 从不调用工作负载的 %1()。手册的“Python workloads”页面列出了它会调用的方法。</translation>
    </message>
    <message>
        <source>Paceline never calls the workload&apos;s %1(), since it doesn&apos;t take the arguments (%2).</source>
        <translation>Paceline 从不调用工作负载的 %1()，因为该方法不接受参数 (%2)。</translation>
    </message>
</context>
<context>
    <name>variable_lost</name>
    <message>
        <source>The value of %1 was lost when the run&apos;s supervisor ended, since it is never stored. Resume the run from a shell that has it.</source>
        <translation>%1 的值从不保存，因此在任务的监管进程退出时已丢失。请在设置了该变量的 shell 中恢复任务。</translation>
    </message>
</context>
<context>
    <name>variable_unset</name>
    <message>
        <source>workload.runtime.forward_env names %1, which isn&apos;t set here. Export it before you start Paceline, or remove it from the list.</source>
        <translation>workload.runtime.forward_env 列出了 %1，但此处未设置该变量。请在启动 Paceline 之前导出它，或将其从列表中删除。</translation>
    </message>
    <message>
        <source>The value of %1 in env uses $%2, which isn&apos;t set on this host. Set it in the host&apos;s env, or list it in workload.runtime.forward_env. For a dollar sign, write $$.</source>
        <translation>env 中 %1 的值使用了 $%2，但此主机未设置该变量。请在主机的 env 中设置它，或将其列入 workload.runtime.forward_env。美元符号请写作 $$。</translation>
    </message>
</context>
<context>
    <name>variables_only_here</name>
    <message>
        <source>Its ranks won&apos;t have these variables, which are set on this machine: %1. To pass them on, list them in workload.runtime.forward_env.</source>
        <translation>其 rank 不会得到本机设置的这些变量：%1。若要传递它们，请将其列入 workload.runtime.forward_env。</translation>
    </message>
</context>
<context>
    <name>waiter_gone</name>
    <message>
        <source>The process that waits for this run&apos;s turn has gone, but the run keeps its place. Resume it to wait again, or stop it.</source>
        <translation>为此任务排队等候的进程已退出，但任务在队列中的位置仍保留。请恢复任务以继续等待，或将其停止。</translation>
    </message>
</context>
<context>
    <name>warning</name>
    <message>
        <source>warning</source>
        <translation>警告</translation>
    </message>
</context>
<context>
    <name>weights_differ</name>
    <message>
        <source>At step %1, %2 differs between ranks by %3 of its size, which is far more than rounding. Most likely the workload changes it by itself, as with a second optimiser in loss(), or a rule that depends on a rank&apos;s own batch or count of calls. Train it through loss() and optimizer(), make it a buffer, or base the change on paceline.current_step().</source>
        <translation>在第 %1 步，%2 在各 rank 之间的差异达到其大小的 %3，远超舍入误差。很可能是工作负载自行修改了它，例如在 loss() 中使用第二个优化器，或某条规则取决于 rank 自己的批次或调用次数。请通过 loss() 和 optimizer() 训练它、将它改为缓冲区，或以 paceline.current_step() 为准。</translation>
    </message>
</context>
<context>
    <name>weights_differed</name>
    <message>
        <source>This rank&apos;s weights differed from rank 0&apos;s at step %1, by no more than rounding. They are reset whenever the run evaluates or saves.</source>
        <translation>在第 %1 步，此 rank 的权重与 rank 0 不同，但差异不超过舍入误差。每次评估或保存时都会将其重置。</translation>
    </message>
</context>
<context>
    <name>weights_rounded</name>
    <message>
        <source>Step %1 is kept only as an artifact, so its weights have been rounded to %2.</source>
        <translation>第 %1 步仅以制品形式保留，因此其权重已舍入为 %2。</translation>
    </message>
</context>
<context>
    <name>weights_set_aside</name>
    <message>
        <source>The run goes back to step %1. The weights of these steps stay in attempts/%2, where --checkpoint still finds them: %3.</source>
        <translation>任务回到第 %1 步。以下步数的权重保留在 attempts/%2 中，--checkpoint 仍可找到它们：%3。</translation>
    </message>
</context>
<context>
    <name>withdrawn</name>
    <message>
        <source>The request was withdrawn.</source>
        <translation>请求已撤回。</translation>
    </message>
</context>
<context>
    <name>workload_error</name>
    <message>
        <source>%1 (%2, line %3, in %4). The rank&apos;s log has the traceback.</source>
        <translation>%1（%2，第 %3 行，%4 中）。回溯信息见该 rank 的日志。</translation>
    </message>
    <message>
        <source>%1. The rank&apos;s log has the traceback.</source>
        <translation>%1。回溯信息见该 rank 的日志。</translation>
    </message>
    <message>
        <source>A validation batch was tried before training, and failed. %1</source>
        <translation>训练前试运行了一个验证批次，但失败了。%1</translation>
    </message>
    <message>
        <source>The export failed: %1 (%2, line %3, in %4).</source>
        <translation>导出失败：%1（%2，第 %3 行，%4 中）。</translation>
    </message>
</context>
<context>
    <name>wrong_task</name>
    <message>
        <source>%1 is a %2 model, not a causal language model, so it can&apos;t learn to write. Choose another model, or classify with this one: give each text a label, and set workload.fine_tune.label_column.</source>
        <translation>%1 是 %2 模型，不是因果语言模型，因此无法学习生成文本。请选择其他模型，或用此模型做分类：为每条文本加上标签，并设置 workload.fine_tune.label_column。</translation>
    </message>
    <message>
        <source>transformers has no classifier for %1, which is a %2 model. Choose another model.</source>
        <translation>%1 是 %2 模型，transformers 没有适用于它的分类器。请选择其他模型。</translation>
    </message>
</context>
<context>
    <name>yaml_tag</name>
    <message>
        <source>Tags such as %1 are not supported. Write the value out.</source>
        <translation>不支持 %1 这类标签。请直接写出值。</translation>
    </message>
</context>
</TS>
