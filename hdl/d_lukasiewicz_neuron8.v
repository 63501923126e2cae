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
  wire [8:0] _01_;
  wire [8:0] _02_;
  wire [20:0] _03_;
  wire [7:0] _04_;
  wire [7:0] _05_;
  wire [7:0] _06_;
  wire [7:0] _07_;
  wire [7:0] _08_;
  wire [27:0] _09_;
  wire [8:0] _10_;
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
  wire _is_known;
  wire \_._is_known$20 ;
  wire \_._is_known$23 ;
  wire \_._is_known$26 ;
  wire \_._is_known$29 ;
  wire \_._is_known$31 ;
  wire \_._is_known$33 ;
  wire [8:0] _known;
  wire [8:0] \_._known$21 ;
  wire [7:0] \_._known$25 ;
  wire [7:0] \_._known$28 ;
  wire [7:0] \_._known$30 ;
  wire [7:0] \_._known$32 ;
  wire [7:0] \_._known$35 ;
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
  assign { _10_[8], _min5 } = x[7] ? 9'h0ff : { 1'h0, x[6:0], 1'h0 };
  assign _add6[8:1] = x[7:1] + 5'h17;
  assign { _00_[8], _max11 } = _subtract9_2[8] ? 9'h000 : { 1'h0, _subtract9_2[7:0] };
  assign _01_ = _add8 ^ _add8;
  assign _is_known = _01_ === 1'h0;
  assign _known = _is_known ? _add8 : 9'h000;
  assign _02_ = _add14 ^ _add14;
  assign \_._is_known$20  = _02_ === 1'h0;
  assign \_._known$21  = \_._is_known$20  ? _add14 : 9'h000;
  assign _guard9 = 1'h0 >> _known;
  assign { _03_[20], _chain9 } = { 1'h1, \_._known$21 , 1'h1, _known } - { _guard9, 9'h0ff, _guard9, 9'h0ff };
  assign _04_ = _min5_1 ^ _min5_1;
  assign \_._is_known$23  = _04_ === 1'h0;
  assign \_._known$25  = \_._is_known$23  ? _min5_1 : 8'h00;
  assign _05_ = _min7_1 ^ _min7_1;
  assign \_._is_known$26  = _05_ === 1'h0;
  assign \_._known$28  = \_._is_known$26  ? _min7_1 : 8'h00;
  assign _06_ = x ^ x;
  assign \_._is_known$29  = _06_ === 1'h0;
  assign \_._known$30  = \_._is_known$29  ? x : 8'h00;
  assign _07_ = _max11 ^ _max11;
  assign \_._is_known$31  = _07_ === 1'h0;
  assign \_._known$32  = \_._is_known$31  ? _max11 : 8'h00;
  assign _08_ = _min13_2 ^ _min13_2;
  assign \_._is_known$33  = _08_ === 1'h0;
  assign \_._known$35  = \_._is_known$33  ? _min13_2 : 8'h00;
  assign _guard8 = 1'h0 >> \_._known$25 ;
  assign { _09_[27], _add14, _chain8[17:9], _add8 } = { \_._known$32 , 1'h0, \_._known$30 , 1'h0, \_._known$25  } + { _guard8, \_._known$35 , _guard8, 8'hd1, _guard8, \_._known$28  };
  always @(posedge clk)
    _subtract9_2 <= _chain9[8:0];
  always @(posedge clk)
    _min13_2 <= _min13_1;
  always @(posedge clk)
    _subtract15_3 <= _chain9[18:10];
  assign _10_[7:0] = _min5;
  assign { _chain8[26:18], _chain8[8:0] } = { _add14, _add8 };
  assign _00_[7:0] = _max11;
  assign _add6[0] = x[0];
  assign _03_[19:0] = _chain9;
  assign _09_[26:0] = { _add14, _chain8[17:9], _add8 };
endmodule
/* verilator lint_restore */
