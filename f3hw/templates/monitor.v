// The rules of the stream, from the ports' history alone. Each output but the last must always be 1.
module f3hw_monitor(
    input clk,
{% for port, width in core.input_ports.items() %}
    input [{{ width - 1 }}:0] {{ port }},
{% endfor %}
{% for port in ["s_axis_tready", "m_axis_tvalid"] + rules | list %}
    output {{ port }},
{% endfor %}
    output delivers_after_a_stall
);
    localparam LATENCY = {{ core.latency }};
    wire [{{ core.output_ports["m_axis_tdata"] - 1 }}:0] m_axis_tdata;
    wire m_axis_tlast;
    {{ core.top }} core(.clk(clk),{% for port in core.input_ports %} .{{ port }}({{ port }}),{% endfor %}

        .s_axis_tready(s_axis_tready), .m_axis_tvalid(m_axis_tvalid), .m_axis_tlast(m_axis_tlast), .m_axis_tdata(m_axis_tdata));

    wire taken = s_axis_tvalid && s_axis_tready, stalled = m_axis_tvalid && !m_axis_tready;
    reg was_stalled = 0;
    reg [{{ core.output_ports["m_axis_tdata"] }}:0] before;
    always @(posedge clk) {was_stalled, before} <= {stalled, m_axis_tlast, m_axis_tdata};

    // A sample is due after LATENCY clocks without a stall. A stall can hide a wrong register for ever, so induction
    // needs in_step as well, which looks inside the core.
{% if core.lanes %}
    reg [{{ core.latency.bit_length() - 1 }}:0] wait_for = 0;
    reg last;
    always @(posedge clk)
        if (rst) wait_for <= 0;
        else if (taken) {wait_for, last} <= {LATENCY[{{ core.latency.bit_length() - 1 }}:0], s_axis_tlast};
        else if (wait_for && !stalled) wait_for <= wait_for - 1;
    wire due = wait_for == 1, due_last = last, room = wait_for == 0;
    (* hierconn *) wire [{{ core.latency.bit_length() - 1 }}:0] \core._remaining ;
    assign in_step = \core._remaining == wait_for && (room || m_axis_tlast == last);
{% else %}
    reg [LATENCY - 1:0] inside = 0, last;
    always @(posedge clk)
        if (rst) inside <= 0;
        else if (!stalled) begin
            inside <= {inside, taken};
            last <= {last, s_axis_tlast};
        end
    wire due = inside[LATENCY - 1], due_last = last[LATENCY - 1], room = !stalled;
    (* hierconn *) wire [LATENCY - 1:0] \core._valid , \core._last ;
    // A single stage's tlast register is the port itself.
    assign in_step = \core._valid == inside && (LATENCY == 1 || !((\core._last ^ last) & inside));
{% endif %}

    assign quiet_in_reset = !rst || !(m_axis_tvalid || s_axis_tready);
    assign on_time = rst || m_axis_tvalid == due;
    assign keeps_last = !m_axis_tvalid || m_axis_tlast == due_last;
    assign holds = rst || !was_stalled || (m_axis_tvalid && {m_axis_tlast, m_axis_tdata} == before);
    assign has_room = rst || s_axis_tready == room;
    assign delivers_after_a_stall = was_stalled && m_axis_tvalid && m_axis_tready;
endmodule
