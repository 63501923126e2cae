// Module jk_algebraic_neuron8, written by f3hw: "jk-algebraic neuron, Q = 0.2, 8 bits"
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
module jk_algebraic_neuron8(x, y, clk);
  input [7:0] x;
  wire [7:0] x;
  output [7:0] y;
  reg [7:0] y = 8'h00;
  input clk;
  wire clk;
  wire [11:0] _00_;
  wire [20:0] _01_;
  wire [21:0] _02_;
  wire [20:0] _03_;
  wire [17:0] _04_;
  wire [9:0] _05_;
  wire [10:0] _06_;
  wire [29:0] _07_;
  wire [9:0] _08_;
  wire [2:0] _09_;
  wire [8:0] _10_;
  wire [18:0] _11_;
  wire [3:0] _add4;
  (* keep = 32'd1 *)
  wire [10:0] _add6;
  reg [10:0] _add6_1 = 11'h000;
  (* keep = 32'd1 *)
  wire [28:0] _chain19;
  (* keep = 32'd1 *)
  wire [17:0] _chain6;
  wire _guard6;
  wire _is_known;
  wire \_._is_known$24 ;
  wire \_._is_known$26 ;
  wire \_._is_known$30 ;
  wire \_._is_known$32 ;
  wire \_._is_known$34 ;
  wire [17:0] _known;
  wire [9:0] \_._known$25 ;
  wire [10:0] \_._known$28 ;
  wire [9:0] \_._known$31 ;
  wire [2:0] \_._known$33 ;
  wire [8:0] \_._known$35 ;
  reg [19:0] _multiply10 = 20'h00000;
  reg [20:0] _multiply13 = 21'h000000;
  reg [19:0] _multiply16 = 20'h00000;
  wire [10:0] _subtract12;
  reg [10:0] _subtract12_4 = 11'h000;
  reg [10:0] _subtract9_2 = 11'h000;
  assign _add4 = x[7:5] + 1'h1;
  assign { _00_[11], _subtract12 } = 11'h400 - _multiply10[19:10];
  assign _04_ = { _multiply16[19:10], 8'h00 } ^ { _multiply16[19:10], 8'h00 };
  assign _is_known = _04_ === 1'h0;
  assign _known = _is_known ? { _multiply16[19:10], 8'h00 } : 18'h00000;
  assign _05_ = _multiply16[19:10] ^ _multiply16[19:10];
  assign \_._is_known$24  = _05_ === 1'h0;
  assign \_._known$25  = \_._is_known$24  ? _multiply16[19:10] : 10'h000;
  assign _06_ = _add6_1 ^ _add6_1;
  assign \_._is_known$26  = _06_ === 1'h0;
  assign \_._known$28  = \_._is_known$26  ? _add6_1 : 11'h000;
  assign { _07_[29], _chain19 } = { 11'h400, _known } - { \_._known$28 , 8'h00, \_._known$25  };
  assign _08_ = { x, 2'h0 } ^ { x, 2'h0 };
  assign \_._is_known$30  = _08_ === 1'h0;
  assign \_._known$31  = \_._is_known$30  ? { x, 2'h0 } : 10'h000;
  assign _09_ = _add4[3:1] ^ _add4[3:1];
  assign \_._is_known$32  = _09_ === 1'h0;
  assign \_._known$33  = \_._is_known$32  ? _add4[3:1] : 3'h0;
  assign _10_ = _chain19[17:9] ^ _chain19[17:9];
  assign \_._is_known$34  = _10_ === 1'h0;
  assign \_._known$35  = \_._is_known$34  ? _chain19[17:9] : 9'h000;
  assign _guard6 = 1'h0 >> \_._known$31 ;
  assign { _11_[18], _chain6[17:9], _add6[10:2] } = { \_._known$35 , 1'h0, \_._known$31 [9:2] } + { 1'h1, _guard6, 7'h00, \_._known$33 [2] };
  assign _01_ = _subtract9_2 * 10'h333;
  assign _02_ = _subtract12_4 * _subtract12_4;
  assign _03_ = _multiply13[20:10] * 10'h35d;
  always @(posedge clk)
    _add6_1 <= { _add6[10:2], _add4[2:1] };
  always @(posedge clk)
    _subtract9_2 <= _chain19[28:18];
  always @(posedge clk)
    _multiply10 <= _01_[19:0];
  always @(posedge clk)
    _subtract12_4 <= _subtract12;
  always @(posedge clk)
    _multiply13 <= _02_[20:0];
  always @(posedge clk)
    _multiply16 <= _03_[19:0];
  always @(posedge clk)
    y <= _chain6[17:10];
  assign _chain6[8:0] = _add6[10:2];
  assign _add6[1:0] = _add4[2:1];
  assign _00_[10:0] = _subtract12;
  assign _07_[28:0] = _chain19;
  assign _11_[17:0] = { _chain6[17:9], _add6[10:2] };
endmodule
/* verilator lint_restore */
