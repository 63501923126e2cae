// Module d_lukasiewicz_neuron8, written by f3hw: "d-lukasiewicz neuron, Q = 0.18, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 4 clocks. Interval between samples: 1.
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
  wire [8:0] _00_;
  wire [20:0] _01_;
  wire [27:0] _02_;
  wire [8:0] _03_;
  (* keep = 32'd1 *)
  wire [8:0] _add14;
  wire [8:0] _add6;
  (* keep = 32'd1 *)
  wire [8:0] _add8;
  (* keep = 32'd1 *)
  wire [26:0] _chain8;
  (* keep = 32'd1 *)
  wire [19:0] _chain9;
  wire _guard8;
  wire _guard9;
  wire [7:0] _max11;
  reg [7:0] _min13_1 = 8'h00;
  reg [7:0] _min13_2 = 8'h00;
  wire [7:0] _min5;
  reg [7:0] _min5_1 = 8'h00;
  reg [7:0] _min7_1 = 8'h00;
  reg signed [8:0] _subtract15_3 = 9'h000;
  reg signed [8:0] _subtract9_2 = 9'h000;
  always @(posedge clk)
    if (_add6[8]) _min7_1 <= 8'hff;
    else _min7_1 <= { _add6[7:1], x[0] };
  always @(posedge clk)
    if (x[7]) _min5_1[7:1] <= 7'h7f;
    else _min5_1[7:1] <= x[6:0];
  always @(posedge clk)
    _min5_1[0] <= _min5[0];
  always @(posedge clk)
    if (_subtract15_3[8]) y <= 8'h00;
    else y <= _subtract15_3[7:0];
  always @(posedge clk)
    if (_chain8[17]) _min13_1 <= 8'hff;
    else _min13_1 <= _chain8[16:9];
  assign { _03_[8], _min5 } = x[7] ? 9'h0ff : { 1'h0, x[6:0], 1'h0 };
  assign _add6[8:1] = x[7:1] + 5'h17;
  assign { _00_[8], _max11 } = _subtract9_2[8] ? 9'h000 : { 1'h0, _subtract9_2[7:0] };
  assign _guard9 = 1'h0 >> _add8;
  assign { _01_[20], _chain9 } = { 1'h1, _add14, 1'h1, _add8 } - { _guard9, 9'h0ff, _guard9, 9'h0ff };
  assign _guard8 = 1'h0 >> _min5_1;
  assign { _02_[27], _add14, _chain8[17:9], _add8 } = { _max11, 1'h0, x, 1'h0, _min5_1 } + { _guard8, _min13_2, _guard8, 8'hd1, _guard8, _min7_1 };
  always @(posedge clk)
    _subtract9_2 <= _chain9[8:0];
  always @(posedge clk)
    _min13_2 <= _min13_1;
  always @(posedge clk)
    _subtract15_3 <= _chain9[18:10];
  assign _03_[7:0] = _min5;
  assign { _chain8[26:18], _chain8[8:0] } = { _add14, _add8 };
  assign _00_[7:0] = _max11;
  assign _add6[0] = x[0];
  assign _01_[19:0] = _chain9;
  assign _02_[26:0] = { _add14, _chain8[17:9], _add8 };
endmodule
/* verilator lint_restore */
