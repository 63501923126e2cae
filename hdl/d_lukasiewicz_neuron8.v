// Module d_lukasiewicz_neuron8, written by f3hw: "d-lukasiewicz neuron, Q = 0.18, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 3 clocks. Interval between samples: 1.
//
// Inputs
//   x[7:0]  "x": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   y[7:0]  "y": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module d_lukasiewicz_neuron8(x, y, clk);
  input [7:0] x;
  wire [7:0] x;
  output [7:0] y;
  reg [7:0] y = 8'h00;
  input clk;
  wire clk;
  wire [9:0] _00_;
  wire [8:0] _01_;
  wire [9:0] _02_;
  wire [8:0] _03_;
  wire [17:0] _04_;
  wire [8:0] _05_;
  (* keep = 32'd1 *)
  wire [8:0] _add14;
  (* keep = 32'd1 *)
  wire [8:0] _add8;
  reg [8:0] _add8_1 = 9'h000;
  (* keep = 32'd1 *)
  wire [16:0] _chain12;
  wire _guard12;
  wire [7:0] _max11;
  reg [7:0] _min13_1 = 8'h00;
  wire [7:0] _min5;
  wire [7:0] _min7;
  wire signed [8:0] _subtract15;
  reg signed [8:0] _subtract15_2 = 9'h000;
  wire signed [8:0] _subtract9;
  always @(posedge clk)
    if (_subtract15_2[8]) y <= 8'h00;
    else y <= _subtract15_2[7:0];
  always @(posedge clk)
    if (_chain12[8]) _min13_1 <= 8'hff;
    else _min13_1 <= _chain12[7:0];
  assign { _03_[8], _min5 } = x[7] ? 9'h0ff : { 1'h0, x[6:0], 1'h0 };
  assign _guard12 = 1'h0 >> x;
  assign { _04_[17], _chain12 } = { x[7:1], 1'h0, x } + { _guard12, 7'h17, _guard12, 8'hd1 };
  assign { _05_[8], _min7 } = _chain12[16] ? 9'h0ff : { 1'h0, _chain12[15:9], x[0] };
  assign _add8 = _min5 + _min7;
  assign { _00_[9], _subtract9 } = _add8_1 - 8'hff;
  assign { _01_[8], _max11 } = _subtract9[8] ? 9'h000 : { 1'h0, _subtract9[7:0] };
  assign _add14 = _max11 + _min13_1;
  assign { _02_[9], _subtract15 } = _add14 - 8'hff;
  always @(posedge clk)
    _add8_1 <= _add8;
  always @(posedge clk)
    _subtract15_2 <= _subtract15;
  assign _03_[7:0] = _min5;
  assign _04_[16:0] = _chain12;
  assign _05_[7:0] = _min7;
  assign _00_[8:0] = _subtract9;
  assign _01_[7:0] = _max11;
  assign _02_[8:0] = _subtract15;
endmodule
/* verilator lint_restore */
