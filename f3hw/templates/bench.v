// A self-checking bench for {{ core.top }}, written by f3hw. It prints PASS and finishes, or prints FAIL and stops.
// The expected values come from the fixed-point model.
module {{ core.top }}_tb;
    localparam COUNT = {{ vectors | length }}, LATENCY = {{ core.latency }};
    reg [{{ stimulus_bits - 1 }}:0] stimulus [0:COUNT - 1];
    reg [{{ core.output_ports[response] - 1 }}:0] expected [0:COUNT - 1];
    integer clocks = 0, sent = 0, checked = 0, wrong = 0, seed = 1;

    reg clk = 0;
    always #5 clk = !clk;
{% for port, width in core.input_ports.items() %}
    reg [{{ width - 1 }}:0] {{ port }} = {{ 1 if port == "rst" else 0 }};
{% endfor %}
{% for port, width in core.output_ports.items() %}
    wire [{{ width - 1 }}:0] {{ port }};
{% endfor %}
    {{ core.top }} core(
{% for port in core.input_ports | list + core.output_ports | list %}
        .{{ port }}({{ port }}),
{% endfor %}
        .clk(clk)
    );

    task check;
        begin
            if ({{ response }} !== expected[checked]) begin
                wrong = wrong + 1;
                $display("input %h gave %h, not %h", stimulus[checked], {{ response }}, expected[checked]);
            end
            checked = checked + 1;
        end
    endtask

    always @(posedge clk) begin
{% if core.interface == "axis" %}
        if (m_axis_tvalid && m_axis_tready) check;
        if (s_axis_tvalid && s_axis_tready) sent = sent + 1;
        if (!s_axis_tvalid || s_axis_tready) s_axis_tvalid <= !rst && sent < COUNT && $random(seed) % 4 != 0;
        s_axis_tdata <= stimulus[sent % COUNT];
        m_axis_tready <= $random(seed) % 4 != 0;
        rst <= clocks < 2;
{% else %}
        if (clocks > LATENCY) check;
        { {{- core.input_ports | reverse | join(", ") -}} } <= stimulus[clocks % COUNT];
{% endif %}
        clocks = clocks + 1;
        if (checked == COUNT && wrong == 0) begin
            $display("PASS: %0d vectors", COUNT);
            $finish;
        end else if (checked == COUNT || clocks > COUNT * {{ core.interval + 8 }} + 2 * LATENCY) begin
            $display("FAIL: %0d of %0d vectors wrong, %0d missing", wrong, COUNT, COUNT - checked);
            $stop;
            $finish;
        end
    end

    initial begin
{% for stimulus, expected in vectors %}
        stimulus[{{ loop.index0 }}] = {{ stimulus_bits }}'h{{ "%x" % stimulus }}; expected[{{ loop.index0 }}] = {{ core.output_ports[response] }}'h{{ "%x" % expected }};
{% endfor %}
    end
endmodule
