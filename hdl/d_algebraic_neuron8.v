// Module d_algebraic_neuron8, written by f3hw: "d-algebraic neuron, Q = 0.97, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 7 clocks. Interval between samples: 1.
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
module d_algebraic_neuron8(x, y, clk);
  input [7:0] x;
  wire [7:0] x;
  output [7:0] y;
  reg [7:0] y = 8'h00;
  input clk;
  wire clk;
  wire [27:0] _00_;
  wire [22:0] _01_;
  wire [30:0] _02_;
  wire [18:0] _03_;
  wire [19:0] _04_;
  wire [21:0] _05_;
  wire [21:0] _06_;
  wire [21:0] _07_;
  (* keep = 32'd1 *)
  wire [10:0] _add6;
  reg [10:0] _add6_1 = 11'h000;
  (* keep = 32'd1 *)
  wire [21:0] _chain11;
  (* keep = 32'd1 *)
  wire [26:0] _chain13;
  (* keep = 32'd1 *)
  wire [18:0] _chain19;
  (* keep = 32'd1 *)
  wire [29:0] _chain25;
  (* keep = 32'd1 *)
  wire [17:0] _chain6;
  wire _guard19;
  wire _guard6;
  reg [20:0] _multiply16 = 21'h000000;
  reg [20:0] _multiply22 = 21'h000000;
  reg [20:0] _multiply9 = 21'h000000;
  reg [4:0] _shift14_2 = 5'h00;
  (* init = 20'b000000000000000xxxxx *)
  wire [19:0] _shift18_2;
  reg [10:0] _subtract11_4 = 11'h000;
  reg [10:0] _subtract15_3 = 11'h000;
  reg [10:0] _subtract15_4 = 11'h000;
  reg [10:0] _subtract21_3 = 11'h000;
  reg [10:0] _subtract21_4 = 11'h000;
  reg [10:0] _subtract21_5 = 11'h000;
  (* keep = 32'd1 *)
  wire [10:0] _subtract8;
  reg [10:0] _subtract8_2 = 11'h000;
  reg [14:0] _08_ = 15'h0000;
  always @(posedge clk)
    _08_ <= _chain13[14:0];
  assign _shift18_2[19:5] = _08_;
  assign { _00_[27], _chain13 } = { 11'h400, _chain25[29:19], 5'h00 } - { _chain19[14:5], 5'h00, _chain25[29:19] };
  assign { _01_[22], _chain11 } = 22'h200400 - { _shift14_2, _multiply9[20:10] };
  assign { _02_[30], _chain25 } = { 11'h400, _multiply22[20:10], 8'h00 } - { _add6_1, 8'h00, _multiply22[20:10] };
  assign _guard6 = 1'h0 >> { x, 2'h0 };
  assign { _03_[18], _chain6[17:9], _add6[10:2] } = { _chain25[17:9], 1'h0, x } + { 1'h1, _guard6, 7'h00, _chain19[18] };
  assign _guard19 = 1'h0 >> _subtract8_2;
  assign { _04_[19], _chain19[18], _add6[1:0], _chain19[15:0] } = { x[7:5], 9'h000, _subtract8_2[10:5] } + { _guard19, 3'h1, _shift18_2[19:5] };
  assign _05_ = _subtract8_2 * _subtract8_2;
  assign _06_ = _subtract11_4 * _subtract15_4;
  assign _07_ = _multiply16[20:10] * _subtract21_5;
  always @(posedge clk)
    _add6_1 <= _add6;
  always @(posedge clk)
    _subtract8_2 <= _chain25[29:19];
  always @(posedge clk)
    _multiply9 <= _05_[20:0];
  always @(posedge clk)
    _shift14_2 <= _chain13[14:10];
  always @(posedge clk)
    _subtract11_4 <= _chain11[10:0];
  always @(posedge clk)
    _subtract15_3 <= _chain11[21:11];
  always @(posedge clk)
    _subtract15_4 <= _subtract15_3;
  always @(posedge clk)
    _multiply16 <= _06_[20:0];
  always @(posedge clk)
    _subtract21_3 <= _chain13[26:16];
  always @(posedge clk)
    _subtract21_4 <= _subtract21_3;
  always @(posedge clk)
    _subtract21_5 <= _subtract21_4;
  always @(posedge clk)
    _multiply22 <= _07_[20:0];
  always @(posedge clk)
    y <= _chain6[17:10];
  assign _subtract8 = _chain25[29:19];
  assign _chain6[8:0] = _add6[10:2];
  assign _chain19[17:16] = _add6[1:0];
  assign _shift18_2[4:0] = 5'h00;
  assign _00_[26:0] = _chain13;
  assign _01_[21:0] = _chain11;
  assign _02_[29:0] = _chain25;
  assign _03_[17:0] = { _chain6[17:9], _add6[10:2] };
  assign _04_[18:0] = { _chain19[18], _add6[1:0], _chain19[15:0] };
endmodule
/* verilator lint_restore */
